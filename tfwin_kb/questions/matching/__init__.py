"""Which terms fit a meaning, and how surely. `matcher` is the way in."""

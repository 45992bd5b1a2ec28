"""What the package knows of English."""

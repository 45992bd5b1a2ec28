"""The names that services and people give to columns, best first. Case and punctuation do not count."""

from tfwin_kb.inputs.sheet import Roles


def _names(names: str, suffixes: str = "") -> list[str]:
    """Each name as it is, then with each suffix."""
    return [f"{name}_{suffix}".strip("_") for suffix in ["", *suffixes.split()] for name in names.split()]


# The time of a crawl is no date of publication, and is not here.
DOCUMENTS: Roles = {
    "id": _names("id doc_id document_id article_id docno uuid guid stories_id"),
    "date": _names(
        "date published published_at published_date publish_date publication_date date_published "
        "date_publish pub_date published_on publish_time article_date datetime timestamp created_at "
        "created posted time web_publication_date first_publication_date first_published published_time "
        "publication_datetime published_utc date_time_pub post_date release_date issued "
        "time_published publishing_date first_published_at display_date firstcreated versioncreated "
        "seendate created_utc updated"
    ),
    **{part: [part] for part in ("year", "month", "day")},
    "title": _names("title headline headlines heading web_title article_title headline_text"),
    "url": _names(
        "url link web_url source_url article_url uri permalink canonical_url requested_url document_url"
    ),
    "text": _names(
        "text body content article full_text main_text article_text article_body body_text contents story "
        "sentence fields.body_text plain_text raw_content raw_text story_text content_text article_content "
        "content_encoded encoded content_html selftext body_html content_elements paragraphs"
    ),
    "summary": _names(
        "lead_paragraph description summary abstract snippet trail_text excerpt short_description desc "
        "description_summary opening_text abstract_note"
    ),
}
# Factiva names its fields by codes, and keeps an article's first paragraphs apart from the rest.
FACTIVA = {"id": ["an"], "lead": ["lp", "snippet"], "text": ["td", "body"], "title": ["hd"], "date": ["pd"]}

# Of these, a table may have only one, unless the user says which is meant.
ENTITIES = _names("country team club company organization organisation subject")
VALUES = _names(
    "holder office_holder person president prime_minister foreign_minister player coach ceo capital spouse "
    "leader object"
)
FAMILY_NAMES = _names("last_name family_name surname")
FACTS: Roles = {
    "entity": [
        *_names(" ".join(["entity", *ENTITIES]), "name label"),
        *_names("state nation jurisdiction city institution agency firm", "name label"),
    ],
    "value": [
        *_names(" ".join(["value", *VALUES]), "name label"),
        *_names("name full_name incumbent"),
        *_names("head_of_state head_of_government politician human item", "label"),
    ],
    "given name": _names("first_name given_name forename"),
    "start": [
        *_names("start from begin", "year date time"),
        *_names("since started began term_start took_office valid_from year_from date_from assumed_office"),
        *_names("entered_office term_began tenure_start start_of_term inaugurated appointed"),
    ],
    "end": [
        *_names("end to finish", "year date time"),
        *_names("until term_end left_office valid_to year_to date_to term_ended tenure_end end_of_term"),
    ],
    "term": _names(
        "term_of_office tenure in_office time_in_office years_in_office term period years dates reign"
    ),
    "office": _names("office position position_held post role title", "label"),
    "confidence": _names("confidence probability"),
}

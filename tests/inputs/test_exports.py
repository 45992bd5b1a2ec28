"""One invented article, and one table of terms, in the shapes that services and programs give them."""

import io
import json
import zipfile

import pandas as pd
import pytest

from tfwin_kb.inputs import gather

TITLE, TEXT, URL, WHEN = (
    "Budget signed",
    "The président signed it.",
    "https://example.org/1",
    "2005-03-04T23:10:00Z",
)
RFC = "Fri, 04 Mar 2005 23:10:00 -0500"
ARTICLE = {"title": TITLE, "date": WHEN, "url": URL, "text": TEXT}
SOURCE = {"id": "wire", "name": "Wire", "url": "https://example.org"}

EXPORTS = {
    "array": [ARTICLE],
    "NewsAPI": {
        "status": "ok",
        "articles": [
            {
                "source": SOURCE,
                "title": TITLE,
                "description": TEXT,
                "url": URL,
                "publishedAt": WHEN,
                "content": None,
            }
        ],
    },
    "Guardian": {
        "response": {
            "results": [
                {
                    "type": "article",
                    "webPublicationDate": WHEN,
                    "webTitle": TITLE,
                    "webUrl": URL,
                    "fields": {"body": f"<p>{TEXT}</p>", "bodyText": TEXT},
                    "tags": [{"webTitle": "World", "webUrl": "https://example.org/world"}],
                }
            ]
        }
    },
    "Guardian, one item": {
        "response": {
            "content": {
                "webPublicationDate": WHEN,
                "webTitle": TITLE,
                "webUrl": URL,
                "fields": {"body": TEXT},
            }
        }
    },
    "New York Times": {
        "response": {
            "docs": [
                {
                    "abstract": "x",
                    "web_url": URL,
                    "lead_paragraph": TEXT,
                    "headline": {"main": TITLE, "kicker": "x"},
                    "pub_date": WHEN,
                    "uri": "nyt://1",
                }
            ],
            "meta": {"hits": 1},
        }
    },
    "news-please": {
        "authors": [],
        "date_download": "2020-01-01 10:00:00",
        "date_publish": "2005-03-04 23:10:00",
        "description": "x",
        "maintext": TEXT,
        "text": None,
        "title": TITLE,
        "url": URL,
    },
    "Elasticsearch": {"hits": {"hits": [{"_index": "news", "_source": ARTICLE}]}},
    "WordPress": [
        {
            "date": WHEN,
            "link": URL,
            "title": {"rendered": TITLE},
            "content": {"rendered": TEXT, "protected": False},
        }
    ],
    "MongoDB": {**ARTICLE, "_id": {"$oid": "5f"}, "date": {"$date": WHEN}},
    "JSON Feed": {
        "title": "Wire",
        "description": "x",
        "items": [{"title": TITLE, "url": URL, "content_text": TEXT, "date_published": WHEN}],
    },
    "paragraphs as objects": {
        "headlines": {"basic": TITLE},
        "display_date": {"$date": {"$numberLong": "1109977800000"}},
        "canonical_url": URL,
        "content_elements": [{"type": "image", "url": "x"}, {"type": "text", "content": TEXT}, None],
    },
    "news agency": {
        "items": [{"item": {"uri": URL, "versioncreated": WHEN, "headline": TITLE, "body_html": TEXT}}]
    },
    "with related articles": {
        "title": TITLE,
        "date": WHEN,
        "link": URL,
        "text": TEXT,
        "related": [{"id": 2, "title": "x", "url": "x", "date": "2001", "summary": "x"}],
    },
}
MARKUP = {
    "RSS": f"""<?xml version="1.0" encoding="ISO-8859-1"?>
<rss xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:media="http://search.yahoo.com/mrss/">
<channel><title>Wire</title><item><title>{TITLE}</title><link>{URL}</link>
<pubDate>{RFC}</pubDate><description>x</description>
<content:encoded><![CDATA[{TEXT}]]></content:encoded><media:title>x</media:title></item></channel></rss>""".encode(
        "latin-1"
    ),
    "Atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>{TITLE}</title><link href="{URL}"/>
<link rel="edit" href="x"/><updated>2020-01-01</updated><published>{WHEN}</published><summary>{TEXT}</summary>
</entry></feed>""",
    "WordPress": f"""<rss xmlns:content="http://purl.org/rss/1.0/modules/content/"
xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/"><item><title>{TITLE}</title><link>{URL}</link>
<pubDate>{RFC}</pubDate><content:encoded>{TEXT}</content:encoded><excerpt:encoded/></item></rss>""",
    "XML with attributes": f"""<articles><article title="{TITLE}" url="{URL}" published-at="{WHEN}">
<p>{TEXT}</p></article></articles>""",
    "web page with a time": f"""<html><link rel="canonical" href="{URL}"><time datetime="2020-01-01"></time>
<article><h1>{TITLE}</h1><time datetime="{WHEN}">Friday</time><p>{TEXT}</p></article></html>""",
    "front matter": f'---\nkind: a\ntitle: "{TITLE}"\ntags:\n  - a\ndate: {WHEN}\nurl: {URL}\n---\n{TEXT}',
    "web page": f"""<!DOCTYPE html><html><head><meta property="article:published_time" content="{WHEN}">
<link rel="canonical" href="{URL}"></head>
<body><nav><p>Home</p></nav><h1>{TITLE}</h1><p>{TEXT}</p></body></html>""",
    "text with a heading": f"Title: {TITLE}\nDate: 4 March 2005\nURL: {URL}\n\n{TEXT}\n",
    "CSV with an index": ",type,webPublicationDate,webTitle,webUrl,trailText\n"
    f"0,article,{WHEN},{TITLE},{URL},{TEXT}\n",
}


def fields(documents):
    return [(each["title"], each["date"], each["url"], each["text"]) for each in documents]


@pytest.mark.parametrize("reply", EXPORTS.values(), ids=EXPORTS)
def test_json_as_services_give_it(saved, documents, reply):
    compact, pretty = json.dumps(reply), json.dumps(reply, indent=2)
    for content, count in ((compact, 1), (pretty, 1), (f"{compact}\n" * 3, 3), (f"{pretty}\n" * 300, 300)):
        assert fields(documents(saved(content))) == [(TITLE, "2005-03-04", URL, TEXT)] * count


@pytest.mark.parametrize("content", MARKUP.values(), ids=MARKUP)
def test_feeds_pages_and_text(saved, documents, content):
    assert fields(documents(saved(content, "saved.txt"))) == [(TITLE, "2005-03-04", URL, TEXT)]


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
def test_each_json_that_pandas_writes(saved, documents, orient):
    frame = pd.DataFrame([ARTICLE, {**ARTICLE, "date": None}])
    assert fields(documents(saved(frame.to_json(orient=orient)))) == [
        (TITLE, "2005-03-04", URL, TEXT),
        (TITLE, "", URL, TEXT),
    ]


def test_paragraphs_in_a_feed_stay_apart(saved, documents):
    entry = (
        "<entry><content><div><p>It rained on <b>Ada</b> Lind</p><p>Bo Ek left.</p></div></content></entry>"
    )
    assert documents(saved(f"<feed>{entry}</feed>"), only="text") == ["It rained on Ada Lind\n\nBo Ek left."]


def test_sgml_is_dated_by_its_ids(saved, documents, refusal, small_blocks):
    body = f"<HEADLINE>\n{TITLE}\n</HEADLINE>\n<TEXT>\nA & B < C\n</TEXT>\n</DOC>\n"
    content = f'<DOC id="W_ENG_20050304.0001" type="story" >\n{body}<DOC>\n<DOCNO> W20060102.7 </DOCNO>{body}'
    assert fields(documents(saved(content, "wire_eng_200503"))) == [
        (TITLE, "2005-03-04", "", "A & B < C"),
        (TITLE, "2006-01-02", "", "A & B < C"),
    ]
    assert len(documents(saved(content.encode() * 999 + content.encode().replace(b"&", b"\xe9", 1)))) == 1999
    assert "after 1 record(s) is not closed" in refusal(saved(content[:-9])).cause


@pytest.mark.parametrize("header", ["AN,HD,PD,LP,TD", "an,title,publication_date,snippet,body"])
def test_factiva_has_the_first_paragraph_apart(saved, documents, header):
    path = saved(f"{header}\nW1,{TITLE},4 March 2005,{TEXT},It passed.\nW2,{TITLE},2005,{TEXT},\n")
    assert fields(documents(path)) == [
        (TITLE, "2005-03-04", "", f"{TEXT}\n\nIt passed."),
        (TITLE, "2005", "", TEXT),
    ]


def test_a_search_result_has_only_titles(saved, documents):
    reply = {
        "articles": [{"url": URL, "title": TITLE, "seendate": "20050304T231000Z", "sourcecountry": "Chile"}]
    }
    assert fields(documents(saved(json.dumps(reply)))) == [(TITLE, "2005-03-04", URL, "")]


def test_a_long_reply_is_streamed_and_its_cut_end_is_named(saved, refusal):
    content = json.dumps({"docs": [{"id": number, "text": "word " * 2000} for number in range(2000)]})
    batches = list(gather([saved(content)]).documents)
    assert sum(map(len, batches)) == 2000 and max(batch.nbytes for batch in batches) < 9 * 2**20
    assert "not valid JSON after 1,999 record(s)" in refusal(saved(content[:-100])).cause


def test_a_file_for_each_article_of_which_a_few_may_be_broken(tmp_path, saved, documents, refusal, notices):
    saved('{\n"text": "cut', "in/broken.json")
    saved("<?xml version='1.0'?><urlset/>", "in/sitemap.xml")
    for number in range(10):
        assert "not valid JSON" in refusal(tmp_path / "in").cause
        saved(
            json.dumps({"text": f"a{number}", "date": "2005" if number else "soon"}, indent=1),
            f"in/{number}.json",
        )
    assert documents(tmp_path / "in", only="date") == ["", *["2005"] * 9]
    assert "2 file(s) cannot be read" in notices.text and "0.json: the date 'soon'" in notices.text


def test_text_files_are_dated_by_their_paths(tmp_path, saved, documents):
    paths = [
        "2004/1.txt",
        "2004/06/1.txt",
        "2005/03/04/1.txt",
        "20060102/1.txt",
        "wire-2007-08-09.md",
        "x/1999.txt",
    ]
    for path in paths:
        saved(
            f"{TITLE}\n\nOn Monday, March 3, 2003, {path[-3:]} spoke{'.' if path[0] == '2' else '!'}\n",
            f"in/{path}",
        )
    found = documents(tmp_path / "in")
    assert sorted(each["date"] for each in found) == [
        "",
        "2004",
        "2004-06",
        "2005-03-04",
        "2006-01-02",
        "2007-08-09",
    ]
    assert {each["title"] for each in found} == {TITLE}


def test_a_part_of_a_dated_tree_is_the_same_documents(tmp_path, saved, documents):
    article = saved(TEXT, "in/2005/03/04/1.txt")
    whole = gather([tmp_path / "in"]).digests[0]["sha256"]
    for given in (article, article.parent):
        assert documents(given, only="date") == ["2005-03-04"]
        assert gather([given]).digests[0]["sha256"] == whole
    assert documents(saved(TEXT, "20240101/saved/1.txt").parent, only="date") == [""]


def test_an_article_in_a_folder_needs_no_suffix(tmp_path, saved, documents):
    saved(f"-- {TITLE}\n-- Fri Mar 4, 2005 8:00am EST\n\n{TEXT}\n", "in/20050304/budget-id17")
    [found] = documents(tmp_path / "in")
    assert found["date"] == "2005-03-04" and TEXT in found["text"]


def test_a_table_in_a_text_file_is_not_taken_for_an_article(saved, refusal):
    assert (
        "its columns are 'land'" in refusal(saved("land\tvon\twer\nChile\t2006\tVidal\n", "terms.txt")).cause
    )


def test_an_encyclopedias_list(saved, terms):
    page = """<!DOCTYPE html><table class="wikitable"><tr><th>Key</th><th>Meaning</th></tr></table>
    <table class="wikitable"><tr><th rowspan=2>No.<th rowspan=2 colspan=2>Name<br>(birth–death)
    <th colspan=2>Term of office
    <tr><th>Took office<th>Left office
    <tr><td colspan=5>First Republic
    <tr><th>1<td><img><td rowspan=2>Ada Lind<br>(1931–2001)<sup class=reference>[1]</sup>
    <td>4 March<br>1990<td>1994
    <tr><th>(1)<td><td>1998<td>1 May 2001[†]
    <tr><td><td><td>Vacant<td>1 May 2001<td>2 June 2001
    <tr><th>2<td><td>Bo Ek (born 1950)<td>2 June 2001<td>Incumbent</table>"""
    assert terms(saved(page), entity="Utopia") == [
        ("Utopia", "Ada Lind", "1990-03-04", "1994"),
        ("Utopia", "Ada Lind", "1998", "2001-05-01"),
        ("Utopia", "Bo Ek", "2001-06-02", ""),
    ]


def test_dates_in_three_columns_each(saved, terms):
    header = "country,leader,start_year,start_month,start_day,end_year,end_month,end_day"
    assert terms(saved(f"{header}\na,b,2006,3,11,2010,March,\na,c,2010,0,0,,,\n")) == [
        ("a", "b", "2006-03-11", "2010-03"),
        ("a", "c", "2010", ""),
    ]


def test_remarks_and_a_databases_last_day_are_no_part_of_a_term(saved):
    rows = 'a,Bo Ek (acting),2001,2002\na,"Ada\nLind (2nd term)*",2002,9999-12-31\nSource: the gazette\n'
    facts = gather([saved(f"country,president,from,to\n{rows}")]).facts
    assert facts[["value", "acting", "end"]].to_numpy().tolist() == [
        ["Bo Ek", True, "2002"],
        ["Ada Lind", False, ""],
    ]


def test_emphasis_is_no_part_of_a_name(saved):
    table = "entity,value,start,end\n**Chile**,*Bo Ek*,2001,2002\nChile,**Ada Lind**†,2002,2003\n"
    facts = gather([saved(table)]).facts
    assert facts[["entity", "value"]].to_numpy().tolist() == [["Chile", "Bo Ek"], ["Chile", "Ada Lind"]]


def workbook(**sheets):
    """An OpenDocument workbook, whose cells are text, numbers, or dates in a tuple."""

    def cell(value):
        if isinstance(value, tuple):
            return f'<table:table-cell office:value-type="date" office:date-value="{value[0]}"/>'
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    body = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{body}</office:spreadsheet>")
    return content.getvalue()


def test_every_known_sheet_of_a_workbook(saved, terms, refusal, notices):
    header = ["Country", "Holder", "From", "To"]
    book = workbook(
        Notes=[["Made", "by"]],
        A=[["Terms"], header, ["a", 7, ("2000-12-01",), 2006]],
        B=[header, ["b", "c", 2001]],
    )
    assert terms(saved(book)) == [("a", "7", "2000-12-01", "2006"), ("b", "c", "2001", "")]
    assert "skipped Notes" in notices.text
    assert "input.csv:A, row 2: the end" in str(refusal(saved(workbook(A=[header, ["a", "b", 2009, 2001]]))))

from course.site import export
from course.syllabus import notebooks


def test_the_site_reads_offline_on_a_phone(lab, tmp_path):
    pages, page = export(tmp_path), lab.browser.new_page(viewport={"width": 380, "height": 800})
    requests, formulas = [], 0
    page.on("request", lambda request: requests.append(request.url))
    for path in pages:
        page.goto(path.as_uri())
        assert page.evaluate(
            "document.images.length && [...document.images].every((i) => i.naturalWidth)"
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, path.name
        assert "FORMULA" not in (text := page.inner_text("body")) and "$" not in text
        links = page.locator("a").evaluate_all("all => all.map((a) => a.getAttribute('href'))")
        assert all(
            (tmp_path / link).is_file() for link in links if not link.startswith(("#", "http"))
        )
        formulas += page.locator("math").count()
    page.close()
    assert len(pages) == len(notebooks()) and formulas > 5
    assert [url for url in requests if url.startswith("http")] == []

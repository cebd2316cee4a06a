"""The HTML report in a real browser."""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys

from tests.support import config_map, deployment, lintkit, service, write

pytestmark = pytest.mark.system
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync"""


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def show(browser, old, new, width=1200, scheme="light"):
    lintkit("diff", write("old.yaml", *old), write("new.yaml", *new), "--format=html", "--output=report.html")
    metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.get(Path("report.html").resolve().as_uri())


def visible(browser, selector):
    shown = "e => e.closest('details, body').checkVisibility()"
    script = f"return [...document.querySelectorAll(arguments[0])].filter({shown}).map(e => e.textContent)"
    return browser.execute_script(script, selector)


def press(browser, *keys):
    webdriver.ActionChains(browser).send_keys(*keys).perform()


def labelled(version):
    return service().replace("metadata:", f"metadata:\n  labels: {{helm.sh/chart: web-{version}}}")


def test_search_switch_and_folds_work_by_keyboard(browser):
    show(
        browser,
        [deployment(), config_map(), labelled(1)],
        [deployment(image="web:2"), config_map(value="safe"), labelled(2)],
    )
    assert visible(browser, "summary code") == ["Deployment/web", "ConfigMap/settings"]
    press(browser, "j", Keys.ENTER)
    assert visible(browser, "[open] summary code") == ["ConfigMap/settings"]
    press(browser, "/", "mode safe")
    assert visible(browser, "summary code") == ["ConfigMap/settings"]
    press(browser, Keys.BACKSPACE * 9, Keys.TAB, Keys.SPACE)
    assert "Service/web" in visible(browser, "summary code")
    assert browser.get_log("browser") == []


def test_text_stays_text_and_nothing_is_loaded(browser):
    markup = "</ins><script>document.title='run'</script><img src=x>"
    show(browser, [config_map()], [config_map(value=markup), service(name=f'"{markup}"')])
    assert markup in visible(browser, "ins")
    assert browser.execute_script("return [document.scripts.length, document.images.length]") == [1, 0]
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (360, "dark")])
def test_it_fits_the_window_and_follows_the_colour_scheme(browser, width, scheme):
    show(browser, [config_map()], [config_map(value="x" * 300)], width, scheme)
    old, new = (browser.find_element("css selector", tag).rect for tag in ("del", "ins"))
    assert (old["y"] == new["y"]) == (width == 1200)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    is_white = "255, 255, 255" in browser.find_element("css selector", "body").value_of_css_property("background-color")
    assert is_white == (scheme == "light")


def test_search_finds_one_of_2000_objects(browser):
    show(browser, *([config_map(f"c{number}", f"{word}-{number}x") for number in range(2000)] for word in ("a", "b")))
    assert (len(visible(browser, "summary")), visible(browser, "[open]")) == (2000, [])
    press(browser, "/", "b-1234x")
    assert visible(browser, "[open] summary code") == ["ConfigMap/c1234"]

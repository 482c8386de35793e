"""Reads a page's forms as a browser would send them."""

from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.open, self.naming = [], None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.open = {"action": given.get("action"), "fields": {}, "text": ""}
            self.forms.append(self.open)
        elif self.open and tag in ("select", "textarea"):
            self.naming = given["name"]
        elif (
            self.open and tag == "option" and ("selected" in given or self.naming not in self.open["fields"])
        ):
            self.open["fields"][self.naming] = [given["value"]]
        elif (
            self.open
            and tag == "input"
            and "name" in given
            and (given.get("type") not in ("checkbox", "radio") or "checked" in given)
        ):
            self.open["fields"].setdefault(given["name"], []).append(given.get("value") or "")

    def handle_endtag(self, tag):
        if tag == "form":
            self.open = None

    def handle_data(self, text):
        if self.open:
            self.open["text"] += text


def form_on(response, saying):
    """The first form with those words in it, as a function that sends it with some changes."""
    parser = _Forms()
    parser.feed(response.text)
    form = next(one for one in parser.forms if saying in one["text"])
    url = form["action"] or response.wsgi_request.get_full_path()
    return lambda follow=False, **changes: response.client.post(url, form["fields"] | changes, follow=follow)

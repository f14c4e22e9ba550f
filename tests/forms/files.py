"""An order form with controls of each type, bound XML, a repeating section and a merged price table."""

from support import build
from support.build import control, p, r, table, word

STORE = "customXml/item1.xml"
PLACEHOLDER = '<w:rStyle w:val="PlaceholderText"/>'
DATA = "<order><client/><start/><plan/><urgent/>"
DATA += "<line><item>Setup</item></line><line><item>Hosting</item></line></order>"


def bound(path, prefix="w"):
    return f'<{prefix}:dataBinding w:xpath="/order[1]/{path}" w:storeItemID=""/>'


def date(tag, picture, language="en-GB", more=""):
    settings = f'<w:date><w:dateFormat w:val="{picture}"/><w:lid w:val="{language}"/>{more}</w:date>'
    return control(tag, r("Pick a date", PLACEHOLDER), "<w:showingPlcHdr/>" + bound("start[1]") + settings)


def item(number, text):
    inner = control("item", r(text), bound(f"line[{number}]/item[1]") + "<w:text/>")
    return f"<w:sdt><w:sdtPr><w15:repeatingSectionItem/></w:sdtPr><w:sdtContent>{p(inner)}</w:sdtContent></w:sdt>"


def merged(text, state):
    return f"<w:tc><w:tcPr><w:vMerge{state}/></w:tcPr>{p(text)}</w:tc>"


def with_store(*blocks, **parts):
    links = f'<Relationship Id="x" Type="{build.OFFICE}/customXml" Target="../{STORE}"/>'
    style = (
        '<w:style w:type="character" w:styleId="PlaceholderText"><w:name w:val="Placeholder Text"/></w:style>'
    )
    return word(*blocks, links=links, members={STORE: DATA}, styles=build.STYLES + style, **parts)


def order_form():
    client = "<w:showingPlcHdr/>" + bound("client[1]") + "<w:text/>"
    items = (
        f'<w:listItem w:displayText="{text}" w:value="{text[0].lower()}"/>' for text in ("Basic", "Premium")
    )
    plans = f"<w:dropDownList>{''.join(items)}</w:dropDownList>"
    box = '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>'
    return with_store(
        p("Client: ", control("client", r("Click here", PLACEHOLDER), client)),
        p("Start: ", date("start", "d MMMM yyyy")),
        p("Plan: ", control("plan", r("Basic"), bound("plan[1]") + plans)),
        p("Urgent: ", control("urgent", r("☐"), bound("urgent[1]") + box)),
        control(
            "lines",
            item(1, "Setup") + item(2, "Hosting"),
            bound("line[1]", "w15") + "<w15:repeatingSection/>",
        ),
        table(
            ["Group", "Item", "Price"],
            [merged("Services", ' w:val="restart"'), "Setup", "500"],
            [merged("", ""), "Hosting", "90"],
        ),
        p("End"),
        header=p(
            control("client_again", r("Click here", PLACEHOLDER), client), date("start_again", "yyyy/MM/dd")
        ),
    )


def put(tag, value):
    return {"op": "set_content_control_value", "target": f"cc:{tag}", "value": value}


def stored(driver, name):
    return [element.text for element in driver.xml(STORE).iter(name)]

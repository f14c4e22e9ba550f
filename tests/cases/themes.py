from support.contract import Trial, case


@case("set_theme", "pptx")
def set_theme(driver):
    def check(driver):
        seen = {(row["colors"]["accent1"], row["heading_font"]) for row in driver.rows("theme")}
        assert seen == {("1F4E7A", "Zebra & Yak")}

    return Trial(
        [{"op": "set_theme", "colors": {"accent1": "#1f4e7a"}, "heading_font": "Zebra & Yak"}], check
    )


@case("replace_colors", "pptx")
def replace_colors(driver):
    if not driver.rows("outline"):
        return None

    def check(driver):
        assert driver.rows("outline", "s1", fields=["background"])[0]["background"] == "accent3"

    colors = {"123456": "accent3", "tx1": "202020", "FF0000": "00AA00", "accent1": "accent2"}
    prepare = {"op": "set_slide", "target": "s1", "background": "123456"}
    return Trial([prepare, {"op": "replace_colors", "colors": colors}], check)

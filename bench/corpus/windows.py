"""Lists the windows of an X display."""

from typing import Any

from Xlib import X, display, xauth

# The desktop's one cookie is for any address, which Xlib does not look for.
xauth.Xauthority.get_best_auth = lambda self, *_: self.entries[0][3:]


def windows_on(screen: display.Display) -> list[dict[str, Any]]:
    """From back to front."""
    found: list[dict[str, Any]] = []
    root = screen.screen().root
    for window in root.query_tree().children:
        attributes = window.get_attributes()
        if attributes.map_state != X.IsViewable or attributes.win_class == X.InputOnly:
            continue
        clients = [each for each in window.query_tree().children if each.get_wm_state()]
        boxes: list[dict[str, int]] = []
        for each in (window, *clients[:1]):
            size = each.get_geometry()
            corner = root.translate_coords(each, 0, 0)
            boxes.append({"x": corner.x, "y": corner.y, "width": size.width, "height": size.height})
        found.append({"box": boxes[0], "client": boxes[-1], "isPopup": not clients})
    return found

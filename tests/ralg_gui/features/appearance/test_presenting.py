from ralg_gui.ui.theme import CURRENT_THEME


def test_presentation_enlarges_and_returns(user):
    user.command("Wages")
    user.command("Presentation")
    assert CURRENT_THEME.theme.scale > 1 and not user.window.sidebar.isVisible()
    user.command("Presentation")
    assert CURRENT_THEME.theme.scale == 1 and user.window.sidebar.isVisible()

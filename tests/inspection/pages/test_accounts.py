from inspection.services.accounts import set_password_path


def test_a_link_sets_a_password_once(client, user):
    link = set_password_path(user)
    form = client.get(link)["Location"]
    client.post(form, {"new_password1": "a-new-orchard", "new_password2": "a-new-orchard"})
    user.refresh_from_db()
    assert user.check_password("a-new-orchard")
    assert not client.get(link, follow=True).context["validlink"]


def test_guessing_passwords_locks_the_account_for_a_while(client, user, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        client.post("/sign-in/", {"username": "ada", "password": "guess"})
    assert client.post("/sign-in/", {"username": "ada", "password": "strawberry-field"}).status_code == 429

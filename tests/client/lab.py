from tests.inspection.trays import contents, tray


def write_tray(folder, name, seed):
    folder.mkdir(parents=True, exist_ok=True)
    for file, content in contents(name, seed).items():
        (folder / file).write_bytes(content)


def write_study(folder):
    """The files that docs/scripts.md expects."""
    sheet = "sample,brix\n"
    for seed in (1, 2, 3):
        write_tray(folder / "trays" / f"tray{seed}", f"tray{seed}", seed)
        sheet += "".join(f"tray{seed}-{one.position},{one.brix:.2f}\n" for one in tray(seed).fruit)
    (folder / "dissection.csv").write_text(sheet)
    write_tray(folder / "new", "tray", 9)


def train_sugar(client):
    client.upload_folder("berries", "trays", samples="auto")
    client.import_labels("berries", "dissection.csv")
    return client.train("sugar", "berries", "brix", "pls")

from hardware.generate import FOLDER, files

for name, content in files().items():
    (FOLDER / name).write_bytes(content)
    print(f"Wrote hardware/{name}")

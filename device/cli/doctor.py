from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Annotated

import typer
from rich.text import Text

from device.cli import options
from device.cli.terminal import err, out, print_json
from device.core.errors import InputError
from device.doctor.findings import Finding, Health

COLOURS = {Health.OK: "green", Health.SKIPPED: "dim", Health.WARNING: "yellow", Health.FAULT: "bold red"}


def doctor(
    no_walk: Annotated[bool, typer.Option("--no-walk", help="Do not ask for each button to be pressed.")] = False,
    camera: options.Camera = None,
    keys: options.Keys = False,
    as_json: options.Json = False,
) -> None:
    """Check the installation, and say how to mend it. First lay a card face up under the camera."""
    counts: Counter[Health] = Counter()
    for finding in _findings(camera, keys, not no_walk, err.print if as_json else out.print):
        counts[finding.health] += 1
        if as_json:
            print_json(asdict(finding))
        else:
            health = Text(f"{finding.health:9}", COLOURS[finding.health])
            out.print(Text.assemble(health, f"{finding.subject:15}{finding.text}"))
    if not as_json:
        tally = [(counts[health] or "no", health) for health in (Health.FAULT, Health.WARNING)]
        out.print("\nFound {} and {}.".format(*(f"{n} {health}{'' if n == 1 else 's'}" for n, health in tally)))
    if counts[Health.FAULT]:
        raise typer.Exit(1)


def _findings(camera: str | None, keys: bool, walk: bool, tell: Callable[[str], None]) -> Iterator[Finding]:
    from device.doctor.buttons import check_buttons
    from device.doctor.camera import check_camera
    from device.doctor.permissions import check_permissions
    from device.doctor.reading import check_deck, check_models
    from device.doctor.sound import check_speaker
    from device.doctor.storage import check_storage
    from device.settings.config import usual_file

    try:
        config = options.configured(camera, keys)
    except (InputError, OSError) as error:
        config = None
        yield Finding("configuration", Health.FAULT, str(error))
    else:
        path = usual_file()
        text = f"{path} is valid." if path.exists() else f"There is no {path}, so the defaults apply."
        yield Finding("configuration", Health.OK, text)
    yield from check_storage()
    yield from check_models()
    if config is None:  # The usual pins might not be this table's, and driving the wrong one could do harm.
        yield Finding("hardware", Health.SKIPPED, "Mend the configuration first.")
        return
    yield from check_deck(config)
    yield from check_permissions(config)
    yield from check_camera(config.camera)
    yield from check_speaker(config.sound)
    yield from check_buttons(config, walk, tell)

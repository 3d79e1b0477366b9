"""Renaming or deleting a deck together with the setting that chooses it, so that both change or neither does."""

from contextlib import AbstractContextManager, nullcontext

from device.decks import deck_store
from device.decks.names import deck_name
from device.settings.home import OWN_DECK
from device.settings.store import SettingsStore


def rename_deck(settings: SettingsStore, chosen: str | None, name: str, new_name: str) -> str:
    with _choosing_instead(settings, chosen, name, deck_name(new_name)):
        return deck_store.rename(name, new_name)


def delete_deck(settings: SettingsStore, chosen: str | None, name: str) -> None:
    with _choosing_instead(settings, chosen, name, OWN_DECK):
        deck_store.delete(name)


def _choosing_instead(
    settings: SettingsStore, chosen: str | None, name: str, other: str
) -> AbstractContextManager[object]:
    if chosen is None or deck_store.find(chosen) != deck_store.name_in(deck_store.existing_folder(name)):
        return nullcontext()
    return settings.changing(lambda fields: fields.update(deck=other))

"""Layering a preset, a config file and command-line values into validated settings."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from litmine.errors import LitmineError
from litmine.experiments.setup.settings import Settings


def load_settings(presets: Path, config_file: Path, overrides: Mapping[str, Any]) -> Settings:
    """Later layers win: the preset, then `config_file`, then `overrides`."""
    chosen = _merged(_read_yaml(config_file), overrides)
    preset = _validated({"preset": chosen.get("preset", "demo")}).preset
    return _validated(_merged(_read_yaml(presets / f"{preset}.yaml"), chosen))


def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        values = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise LitmineError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(values, dict):
        raise LitmineError(f"{path} must hold lines of the form `setting: value`.")
    return values


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if nested else value
    return merged


def _validated(values: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        faults = " ".join(_describe(fault) for fault in error.errors())
        raise LitmineError(f"{faults} docs/configuration.md lists the settings.") from error


def _describe(fault: Mapping[str, Any]) -> str:
    name = ".".join(part for part in fault["loc"] if isinstance(part, str))
    if fault["type"] != "extra_forbidden":
        return f"The setting `{name}` cannot be {fault['input']!r}: {fault['msg']}."
    known = setting_names(Settings)
    leaf = name.rpartition(".")[2]
    near = [other for other in known if other.endswith(f".{leaf}")]
    near = near or difflib.get_close_matches(name, known, n=1)
    hint = f" Did you mean `{'` or `'.join(near)}`?" if near else ""
    return f"Unknown setting `{name}`.{hint}"


def setting_names(section: type[BaseModel], prefix: str = "") -> list[str]:
    names = []
    for name, field in section.model_fields.items():
        names.append(prefix + name)
        if isinstance(field.default, BaseModel):
            names += setting_names(type(field.default), f"{prefix}{name}.")
    return names

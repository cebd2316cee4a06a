"""Two versions of a chart, and a values file that sets many of its keys."""

from pathlib import Path

from benchmark.workloads import workload

_KEYS = ("tag", "level", "mode", "region", "owner")


def write_chart(folder: Path, keys: int, version: int, renamed: int = 0) -> Path:
    """A workload for every five keys. In the first `renamed` of them, `level` is called `logLevel`."""
    (folder / "templates").mkdir(parents=True)
    (folder / "Chart.yaml").write_text(f"apiVersion: v2\nname: app\nversion: {version}.0.0\n")
    defaults = []
    for number in range(keys // len(_KEYS)):
        names = {key: "logLevel" if key == "level" and number < renamed else key for key in _KEYS}
        data = "".join(f"  {key}: {{{{ quote .Values.app{number}.{name} }}}}\n" for key, name in names.items())
        settings = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: app-{number}}}\ndata:\n{data}"
        pods = workload(str(number)).replace("app:1", f"app:{version}")
        (folder / "templates" / f"app-{number}.yaml").write_text(f"{pods}\n---\n{settings}")
        defaults.append(_section(number, list(names.values()), "default"))
    (folder / "values.yaml").write_text("".join(defaults))
    return folder


def write_values(file: Path, keys: int) -> Path:
    file.write_text("".join(_section(number, list(_KEYS), "own") for number in range(keys // len(_KEYS))))
    return file


def _section(number: int, names: list[str], value: str) -> str:
    return f"app{number}:\n" + "".join(f"  {name}: {value}\n" for name in names)

"""The `eigenshift` command. Each subcommand is the `command` of the module that bears its name."""

import io
import sys
from importlib import import_module
from typing import Any

import click

SUBCOMMANDS = ("verify", "show", "generate", "check", "tables", "influence", "projector")


class BadInput(click.ClickException):
    exit_code = 2


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"derive.cli.{cmd_name}").command if cmd_name in SUBCOMMANDS else None

    def main(self, *arguments: Any, **options: Any) -> Any:
        # A pipe on Windows would otherwise get a code page that has no λ.
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ValueError, OSError) as error:
            raise BadInput(str(error)) from error
        except MemoryError as error:
            raise BadInput(f"there is not enough memory for this input. {error}") from error


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="eigenshift")
def main() -> None:
    """Derive, generate and verify how a PCA changes when observations are deleted.

    Rows and components count from 1. Bad input exits with status 2.
    """

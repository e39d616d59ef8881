"""The `patrol` command, as `python -m patrol_robot`."""

from patrol_robot._native import main

if __name__ == "__main__":
    raise SystemExit(main())

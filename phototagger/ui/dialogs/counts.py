"""Counted things. Qt's `%n` needs a translation even for English, so each has two forms here."""

from PySide6.QtCore import QCoreApplication, QLocale

translate = QCoreApplication.translate


def number(count: int) -> str:
    locale = QLocale()
    locale.setNumberOptions(QLocale.NumberOption.DefaultNumberOptions)
    return locale.toString(count)


def photos(count: int) -> str:
    return _counted(count, translate("counts", "1 photo"), translate("counts", "{} photos"))


def tags(count: int) -> str:
    return _counted(count, translate("counts", "1 tag"), translate("counts", "{} tags"))


def keywords(count: int) -> str:
    return _counted(count, translate("counts", "1 keyword"), translate("counts", "{} keywords"))


def sidecars(count: int) -> str:
    return _counted(count, translate("counts", "1 sidecar"), translate("counts", "{} sidecars"))


def files(count: int) -> str:
    return _counted(count, translate("counts", "1 file"), translate("counts", "{} files"))


def _counted(count: int, one: str, many: str) -> str:
    return one if count == 1 else many.format(number(count))

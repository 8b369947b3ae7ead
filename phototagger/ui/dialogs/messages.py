"""Short messages and questions."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from phototagger.domain.errors import PhototaggerError
from phototagger.domain.keywords import KeywordPath
from phototagger.ui.dialogs.sheet import Role, Sheet

translate = QCoreApplication.translate


def show_error(parent: QWidget | None, message: str) -> None:
    sheet = Sheet(translate("messages", "That did not work"), parent)
    sheet.notice.warn(message)
    sheet.close_button.setText(translate("messages", "Close"))
    sheet.close_button.setDefault(True)
    sheet.ask()


def confirm(parent: QWidget | None, question: str, consequence: str, verb: str) -> bool:
    sheet = Sheet(question, parent)
    sheet.introduce(consequence)
    sheet.add_button(verb, Role.AcceptRole, sheet.accept)
    return sheet.ask() == QDialog.DialogCode.Accepted


class KeywordPrompt(Sheet):
    """Asks for a keyword, and stays open while `read` refuses what was typed."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        hint: str,
        verb: str,
        read: Callable[[str], KeywordPath],
    ) -> None:
        super().__init__(title, parent)
        self.introduce(hint)
        self._read = read
        self._path: KeywordPath | None = None
        self.field = QLineEdit()
        self.field.setAccessibleName(self.tr("Keyword"))
        self.body.addWidget(self.field)
        self.add_button(verb, Role.AcceptRole, self._take)

    def answer(self, text: str = "") -> KeywordPath | None:
        self.field.setText(text)
        self.field.selectAll()
        self.field.setFocus()
        self.ask()
        return self._path

    def _take(self) -> None:
        try:
            self._path = self._read(self.field.text())
        except PhototaggerError as error:
            self.notice.warn(error)
        else:
            self.accept()

"""Someone at the mouse and the keyboard."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QPushButton

PATIENCE_MS = 60_000


class User:
    def __init__(self, qtbot, monkeypatch):
        self.qtbot = qtbot
        self.replies = []
        self._monkeypatch = monkeypatch

    def open(self, dialog):
        self.qtbot.addWidget(dialog)
        with self.qtbot.waitActive(dialog):
            dialog.show()
            dialog.activateWindow()
        return dialog

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def click(self, widget, text=None):
        """A widget, or its button of this text."""
        if text:
            (widget,) = (b for b in widget.findChildren(QPushButton) if b.text() == text)
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def click_and_wait(self, dialog, text):
        with self.qtbot.waitSignal(dialog.work_ended, timeout=PATIENCE_MS):
            self.click(dialog, text)

    def choose(self, box, text):
        self.click(box)
        view = box.view()
        self.until(view.isVisible)
        self.press(view, Qt.Key.Key_Home)
        for _ in range(box.count()):
            if view.currentIndex().data().startswith(text):
                break
            self.press(view, Qt.Key.Key_Down)
        self.press(view, Qt.Key.Key_Return)
        assert box.currentText().startswith(text)

    def select(self, table, text):
        row = [cells[0] for cells in self.table(table)].index(text)
        middle = table.visualRect(table.model().index(row, 0)).center()
        self.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=middle)

    def tab(self, bar, index):
        self.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())

    def press(self, widget, key):
        self.qtbot.keyClick(widget, key)

    def type(self, widget, text):
        self.qtbot.keyClicks(widget, text)

    def will_pick(self, path):
        """The system's file dialogs are outside the application's reach."""
        for name in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        self._monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    def will_reply(self, reply):
        """Calls `reply` with the next modal dialog that opens."""
        before, timer = QApplication.activeModalWidget(), QTimer(interval=0)
        self.replies.append(timer)

        def look():
            if (dialog := QApplication.activeModalWidget()) not in (None, before):
                timer.stop()
                self.replies.remove(timer)
                try:
                    reply(dialog)
                except BaseException:
                    dialog.done(0)
                    raise

        timer.timeout.connect(look)
        timer.start()

    def will_click(self, text):
        self.will_reply(lambda dialog: self.click(dialog, text))

    def will_enter(self, text):
        def enter(prompt):
            self.type(prompt.field, text)
            self.press(prompt.field, Qt.Key.Key_Return)

        self.will_reply(enter)

    @staticmethod
    def reads(widget):
        """All text on show. None that comes from the user's files may be taken for markup."""
        labels = [label for label in widget.findChildren(QLabel) if label.isVisible()]
        for label in labels:
            assert "<" not in label.text() or label.textFormat() == Qt.TextFormat.PlainText
        return "\n".join(label.text() for label in labels)

    @staticmethod
    def table(view):
        model = view.model()
        columns = range(model.columnCount())
        return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]

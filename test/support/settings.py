"""A small Qt window. It writes what its controls hold to the file in $STORE as it quits."""

import json
import os
import sys

from PyQt5 import QtCore, QtWidgets

app = QtWidgets.QApplication(["settings"])
window = QtWidgets.QWidget(windowTitle="Transfer settings")
form = QtWidgets.QFormLayout(window)
start = QtWidgets.QTimeEdit(QtCore.QTime(8, 0), displayFormat="HH:mm")
day = QtWidgets.QDateEdit(QtCore.QDate(2026, 1, 1), displayFormat="yyyy-MM-dd")
due = QtWidgets.QDateEdit(QtCore.QDate(2025, 3, 4), displayFormat="M/d/yy", calendarPopup=True)
interval = QtWidgets.QSpinBox(suffix=" min", value=60)
volume = QtWidgets.QSlider(QtCore.Qt.Horizontal, maximum=10, value=3)
table = QtWidgets.QTableWidget(2, 2)
table.setHorizontalHeaderLabels(["Part", "Shelf"])
table.verticalHeader().hide()
for at, text in enumerate(["Hinge", "North", "Bracket", "South"]):
    table.setItem(at // 2, at % 2, QtWidgets.QTableWidgetItem(text))
imported = QtWidgets.QLabel("Nothing imported")


def choose():
    path, _ = QtWidgets.QFileDialog.getOpenFileName(window)
    with open(path) as file:
        imported.setText(file.read())


def crash():
    print("The ledger is damaged", file=sys.stderr, flush=True)
    os.abort()


controls = {"From:": start, "Day:": day, "Due:": due, "Interval:": interval, "Volume:": volume}
for label, control in controls.items():
    form.addRow(label, control)
form.addRow(table)
form.addRow(QtWidgets.QPushButton("Import", clicked=choose), imported)
form.addRow(QtWidgets.QPushButton("Repair", clicked=crash))
window.resize(520, 420)
window.show()
app.exec()
with open(os.environ["STORE"], "w") as file:
    cells = [table.item(row, 1).text() for row in range(2)]
    json.dump([start.text(), day.text(), due.text(), interval.value(), volume.value(), cells, imported.text()], file)

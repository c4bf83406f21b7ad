// Makes each header of a sortable table a button. Unknown values stay last in either direction.
for (const table of document.querySelectorAll("table.sortable")) {
  const headers = [...table.tHead.rows[0].cells];
  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const value = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent.trim();
      const compare = header.classList.contains("number")
        ? (a, b) => a - b
        : (a, b) => a.localeCompare(b, "en", { numeric: true });
      const rows = [...table.tBodies[0].rows].sort(
        (a, b) => (value(a) === "") - (value(b) === "") || sign * compare(value(a), value(b)),
      );
      table.tBodies[0].append(...rows);
    });
  });
}

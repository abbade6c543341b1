"""Which views of each sample have been scanned, and which are missing."""

from django.http import HttpRequest, HttpResponse

from inspection.access import dataset_for, user_of
from inspection.pages.helpers import dataset_page, page_of
from inspection.services.view_grid import ViewGrid


def view_grid(request: HttpRequest, name: str) -> HttpResponse:
    dataset = dataset_for(user_of(request), name)
    grid, search = ViewGrid(dataset), request.GET.get("q", "").strip()
    page = page_of(request, grid.samples(incomplete="incomplete" in request.GET, search=search), 20)
    samples = grid.rows_of(list(page))
    return dataset_page(
        request,
        dataset,
        "view-grid",
        "scans/view_grid.html",
        grid=grid,
        page=page,
        samples=samples,
        has_timepoints=any(row.timepoint for _, rows in samples for row in rows),
        incomplete=grid.count_incomplete(),
    )

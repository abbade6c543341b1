from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse

from inspection.models import Job


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        Job.objects.exists()
    except DatabaseError:
        return JsonResponse({"code": "database_down", "detail": "The database does not answer."}, status=503)
    return JsonResponse({"status": "ok"})

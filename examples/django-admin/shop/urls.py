from django.contrib import admin
from django.http import HttpRequest, JsonResponse
from django.urls import path

from .models import Product, Supplier

admin.site.register(Supplier, search_fields=['name'], ordering=['name'])
admin.site.register(
    Product,
    list_display=['name', 'code', 'category', 'price', 'stock', 'active'],
    list_filter=['category'],
    search_fields=['name'],
    ordering=['id'],
    autocomplete_fields=['supplier'],
    radio_fields={'shipping': admin.VERTICAL},
)


def suppliers(request: HttpRequest) -> JsonResponse:
    return JsonResponse(list(Supplier.objects.values('id', 'name')), safe=False)


urlpatterns = [path('admin/', admin.site.urls), path('api/suppliers', suppliers)]

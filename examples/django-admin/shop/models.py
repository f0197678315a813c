from django.db import models


def choice_of(*names):
    return models.CharField(max_length=40, choices=[(name, name) for name in names], default=names[0])


class Supplier(models.Model):
    name = models.CharField(max_length=80)

    def __str__(self):
        return self.name


class Product(models.Model):
    name = models.CharField(max_length=120)
    code = models.CharField(max_length=20)
    category = choice_of('Furniture', 'Lighting', 'Lighting parts', 'Stationery')
    supplier = models.ForeignKey(Supplier, models.SET_NULL, null=True, blank=True)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    stock = models.IntegerField(default=0)
    active = models.BooleanField(default=True)
    description = models.TextField(blank=True)
    shipping = choice_of('Parcel', 'Freight', 'Pickup')
    warehouse = choice_of(*[f'Depot {number}' for number in range(101, 161)])
    released = models.DateField(null=True, blank=True)
    fragile = models.BooleanField(default=False)

    def __str__(self):
        return self.name

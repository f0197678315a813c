from django.contrib.auth.models import User

from .models import Product, Supplier

User.objects.create_superuser('harriet', password='lantern-42')
for town in 'Aberdeen Bergen Cordoba Dresden Evora Florence Ghent Haarlem Innsbruck Kaunas Lyon Malmo Nantes Porto'.split():
    Supplier.objects.create(name=f'{town} Trading')
things = 'chair desk shelf stool cabinet bench table trolley locker screen'.split()
for number, name in enumerate(f'{wood} {thing}' for wood in ['Oak', 'Pine', 'Walnut'] for thing in things):
    Product.objects.create(name=name, code=f'FN-{310 + number}', price=49.5 + 17 * number, stock=12 + number)

"""The words from which the shop's fictional company and catalog are drawn."""

COMPANIES = ("Alder", "Birchway", "Copperleaf", "Dunmore", "Fennick", "Harrowgate", "Juniper Row")
TRADES = ("Goods", "& Co.", "General Store", "Home and Away", "Supply", "Mercantile")

BRANDS = ("Arden", "Bexley", "Corso", "Delmar", "Everly", "Fjord", "Granby", "Halden", "Isola")
_COLORS = ("Black", "White", "Sage", "Navy")
# For each category: its options; then goods under $25, goods up to $300, and dearer ones.
GOODS = {
    "apparel": (
        ("Small", "Medium", "Large", "Extra Large"),
        ("Wool Socks", "Knit Beanie"),
        ("Rain Jacket", "Linen Shirt", "Fleece Pullover"),
        ("Cashmere Coat", "Leather Jacket"),
    ),
    "footwear": (
        ("Narrow", "Regular", "Wide", "Extra Wide"),
        ("Flip Flops", "House Slippers"),
        ("Trail Runners", "Canvas Sneakers", "Rain Boots"),
        ("Riding Boots", "Ski Boots"),
    ),
    "beauty": (
        ("Unscented", "Citrus", "Lavender", "Cedar"),
        ("Lip Balm", "Hand Cream"),
        ("Night Serum", "Shaving Set", "Bath Collection"),
        ("Perfume Casket", "Spa Hamper"),
    ),
    "toys": (
        ("Red", "Blue", "Green", "Yellow"),
        ("Spinning Top", "Pocket Puzzle"),
        ("Train Set", "Stunt Kite", "Marble Run"),
        ("Climbing Frame", "Pedal Car"),
    ),
    "electronics": (
        _COLORS,
        ("Charging Cable", "Wired Earbuds"),
        ("Headphones", "Smart Speaker", "Dash Camera"),
        ("Laptop", "Projector"),
    ),
    "appliances": (
        _COLORS,
        ("Milk Frother", "Kitchen Timer"),
        ("Blender", "Toaster Oven", "Air Purifier"),
        ("Espresso Machine", "Chest Freezer"),
    ),
    "furniture": (
        ("Oak", "Walnut", "Birch", "Ash"),
        ("Wall Hook", "Picture Ledge"),
        ("Side Table", "Bookcase", "Desk Chair"),
        ("Dining Table", "Wardrobe"),
    ),
    "jewelry": (
        ("Polished", "Brushed", "Hammered", "Matte"),
        ("Stud Earrings", "Cord Bracelet"),
        ("Pendant", "Bangle", "Cufflinks"),
        ("Sapphire Ring", "Pearl Necklace"),
    ),
}

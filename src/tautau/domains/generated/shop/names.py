"""The words from which the shop's fictional company, customers and catalog are drawn."""

COMPANIES = ("Alder", "Birchway", "Copperleaf", "Dunmore", "Fennick", "Harrowgate", "Juniper Row")
TRADES = ("Goods", "& Co.", "General Store", "Home and Away", "Supply", "Mercantile")

GIVEN = (
    "Amara Bao Carmen Dmitri Elif Farid Greta Hana Idris Jonas Kavya Leilani Mateo Noor Oskar "
    "Priya Quinn Rosa Soren Tariq Uma Viktor Wren Ximena Yusuf Zora "
).split()
FAMILY = (
    "Abernook Belcastle Corvane Dunleaf Eskerly Fairmoor Galloran Hollowin Ivesbrook Jarrowe "
    "Kestrin Larkmere Moravel Nethercott Orrisdale Pellworth Quillon Rookwell Sablen Thornvale "
).split()
STREETS = ("Linden Way", "Quarry Road", "Harbor Lane", "Mill Court", "Orchard Drive", "Foundry Row")
# For each state, two cities with the start of their ZIP codes.
STATES = {
    "OR": (("Salem", "973"), ("Eugene", "974")),
    "OH": (("Dayton", "454"), ("Akron", "443")),
    "TX": (("Waco", "767"), ("Lubbock", "794")),
    "GA": (("Macon", "312"), ("Savannah", "314")),
    "CO": (("Boulder", "803"), ("Pueblo", "810")),
}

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

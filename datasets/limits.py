"""Every limit on scans. Past one, the refusal is quick and names it."""

KIB, MIB, GIB = 2**10, 2**20, 2**30

MAX_FILE_BYTES = 64 * GIB  # also a cube's size once decompressed
MAX_HEADER_BYTES = 1 * MIB
MAX_SIDE = 200_000  # lines or columns
MAX_BANDS = 10_000
MAX_LINE_VALUES = 2**23  # width × bands: a line, and a line reference, are held in memory
MAX_PIXELS = 2**27  # height × width: a mask of the whole frame is held in memory
MAX_WHOLE_READ_BYTES = 400 * MIB  # what a library can only decode in one piece
MAX_PHOTO_PIXELS = 80_000_000  # a photo is decoded in one piece
MAX_FRUIT = 2_000  # in one scan
MAX_POLYGON_POINTS = 10_000

MAX_ZIP_BYTES = 64 * GIB  # unpacked
MAX_ZIP_ENTRIES = 10_000
MAX_ZIP_DIRECTORY_BYTES = 8 * MIB
MAX_ZIP_RATIO = 1_000  # unpacked to packed, once past ZIP_RATIO_FREE_BYTES
ZIP_RATIO_FREE_BYTES = 256 * MIB
MAX_PATH_LENGTH = 500
MAX_PATH_DEPTH = 16

MAX_PATTERN_LENGTH = 200
MAX_PATTERN_FIELDS = 12

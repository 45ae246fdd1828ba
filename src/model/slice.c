/* Lays two slices side by side, in the order of their rows' places. */
#include "postgres.h"

#include "port/pg_bswap.h"

#include "base/compat.h"
#include "model/slice.h"

typedef struct Mark
{
	uint64 place;
	TransactionId stamp;
	int index;
} Mark;

int
slice_count(const Slice *slice)
{
	return slice ? VARSIZE_ANY_EXHDR(slice->stamps) / STAMP_SIZE : 0;
}

static uint32
number_at(const char *bytes)
{
	uint32 number;

	memcpy(&number, bytes, sizeof(number));
	return pg_ntoh32(number);
}

uint64
slice_place(const Slice *slice, int index)
{
	const char *bytes = VARDATA_ANY(slice->places) + (Size) index * PLACE_SIZE;

	return (uint64) number_at(bytes) << 16 | (uint16) number_at(bytes + 2);
}

TransactionId
slice_stamp(const Slice *slice, int index)
{
	return number_at(VARDATA_ANY(slice->stamps) + (Size) index * STAMP_SIZE);
}

static int
compare_places(const void *a, const void *b)
{
	uint64 first = ((const Mark *) a)->place;
	uint64 second = ((const Mark *) b)->place;

	return (first > second) - (first < second);
}

/* Ends with a mark whose place is past all others. The rows nearly always come in order. */
static Mark *
sorted_marks(const Slice *slice)
{
	int count = slice_count(slice);
	Mark *marks = palloc((count + 1) * sizeof(Mark));
	bool is_sorted = true;

	for (int i = 0; i < count; i++)
	{
		marks[i] = (Mark){slice_place(slice, i), slice_stamp(slice, i), i};
		is_sorted &= i == 0 || marks[i - 1].place <= marks[i].place;
	}
	if (!is_sorted)
		qsort(marks, count, sizeof(Mark), compare_places);
	marks[count] = (Mark){PG_UINT64_MAX};
	return marks;
}

SliceDifference
slice_compare(const Slice *earlier, const Slice *present)
{
	SliceDifference difference = {NIL, NIL};
	const Mark *old = sorted_marks(earlier);
	const Mark *new = sorted_marks(present);

	while (old->place != PG_UINT64_MAX || new->place != PG_UINT64_MAX)
	{
		if (old->place == new->place && old->stamp == new->stamp)
		{
			old++;
			new ++;
		}
		else if (old->place <= new->place)
			difference.stale = lappend_int(difference.stale, (old++)->index);
		else
			difference.fresh = lappend_int(difference.fresh, (new ++)->index);
	}
	return difference;
}

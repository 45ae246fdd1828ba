/* Tries each delimiter on the first rows, and tells a header from the titles above it. */
#include "postgres.h"

#include "source/feed/scalar.h"
#include "source/feed/sheet.h"

#define SAMPLE_ROWS 100
#define SINGLE_COLUMN 1 /* as a score */

/* Of two that fit equally well, the one that is rarer in text wins. */
#define DELIMITERS "\t;|,"

#define LAYOUT_OPTIONS "\"delimiter\": \";\", \"header_row\": 1"

/* What matters about a row that is not blank. */
typedef struct Outline
{
	int64 line;
	int count;
	int filled;
	bool starts_blank;
	bool ends_blank;
	bool starts_with_value; /* a number or a date, which a name seldom is */
	bool has_value;
	bool is_label; /* as in "Exported:" */
	bool is_note;  /* as in "Exported: today" */
	int labels;
	bool follows_gap;
	bool is_padded;
} Outline;

typedef struct Layout
{
	char delimiter;
	Outline rows[SAMPLE_ROWS];
	int count;
	int header; /* its index */
	int width;
	int score;
} Layout;

static bool
is_value(const char *text)
{
	Scalar scalar;

	for (Reading reading = 0; reading < READINGS; reading++)
		if (scalar_number(text, reading, &scalar) || scalar_moment(text, reading, false, &scalar))
			return true;
	return false;
}

static bool
is_label(const char *text)
{
	return *text && text[strlen(text) - 1] == ':';
}

static Outline
outline_row(const Cells *row)
{
	const char *first = cells_text(row, 0);
	Outline outline = {.line = row->line,
	                   .count = row->count,
	                   .filled = csv_filled(row),
	                   .starts_blank = cell_is_blank(first),
	                   .ends_blank = cell_is_blank(cells_text(row, row->count - 1)),
	                   .starts_with_value = is_value(first),
	                   .is_label = is_label(first),
	                   .is_note = strstr(first, ": ") || strncmp(first, "# ", 2) == 0};
	int unquoted = 0;
	int padded = 0;

	for (int i = 0; i < row->count; i++)
	{
		outline.has_value |= is_value(cells_text(row, i));
		outline.labels += is_label(cells_text(row, i));
		unquoted += i > 0 && row->cells[i].kind == CELL_PLAIN;
		padded += i > 0 && row->cells[i].kind == CELL_PLAIN && *cells_text(row, i) == ' ';
	}
	outline.is_padded = padded > 0 && padded == unquoted;
	return outline;
}

/* Not with the parser, since a title need not keep to the rules of quoting. */
static void
go_to_line(Stream *stream, int64 line)
{
	stream_rewind(stream);
	while (stream->line < line && stream_peek(stream) != STREAM_END)
		if (stream_take_line_end(stream) == NULL)
			stream->at++;
}

static void
take_sample(Layout *layout, Stream *stream, int64 first_line, Cells *row)
{
	Csv csv = {stream, layout->delimiter};
	bool gap = false;

	go_to_line(stream, first_line);
	while (layout->count < SAMPLE_ROWS && csv_next(&csv, row))
	{
		bool is_blank = csv_filled(row) == 0;

		if (!is_blank)
		{
			layout->rows[layout->count] = outline_row(row);
			layout->rows[layout->count++].follows_gap = gap;
		}
		gap = is_blank;
	}
}

static int
rows_of_width(const Layout *layout, int from, int width)
{
	int count = 0;

	for (int i = from; i < layout->count; i++)
		count += layout->rows[i].count == width;
	return count;
}

/* How many fields the fullest of the rows of the commonest width has filled. */
static int
table_breadth(const Layout *layout)
{
	int votes = 0;
	int breadth = 0;

	for (int i = 0; i < layout->count; i++)
	{
		const Outline *row = &layout->rows[i];
		int peers = row->count > 1 ? rows_of_width(layout, 0, row->count) : 0;

		if (peers > votes || (peers == votes && row->filled > breadth))
		{
			votes = peers;
			breadth = row->filled;
		}
	}
	return breadth;
}

/* A sentence has a space after its comma. */
static bool
is_sentence(const Outline *row, const Outline *header)
{
	return row->is_padded && !header->is_padded;
}

/* A row of group names has many gaps. */
static bool
may_be_title(const Outline *row, const Outline *header)
{
	return row->filled == 1 || row->is_label || row->filled * 2 <= header->filled ||
	       (is_sentence(row, header) && row->filled < header->filled);
}

static bool
values_follow(const Layout *layout, int index)
{
	for (int i = index + 1; i < layout->count; i++)
		if (layout->rows[i].has_value)
			return true;
	return false;
}

/* What stands right above must look like no header, and the row itself like no data. */
static bool
may_skip_to(const Layout *layout, int index)
{
	const Outline *header = &layout->rows[index];

	if (header->follows_gap)
		return !header->starts_with_value;
	for (int i = index - 1; i >= 0; i--)
	{
		if (!may_be_title(&layout->rows[i], header))
			return false;
		if (layout->rows[i].follows_gap)
			break;
	}
	return !header->has_value &&
	       (values_follow(layout, index) || (header->filled > 2 && index + 1 < layout->count));
}

static int
find_header(const Layout *layout)
{
	int breadth = table_breadth(layout);

	for (int i = 0; i < layout->count; i++)
	{
		const Outline *row = &layout->rows[i];

		if (row->filled + row->starts_blank >= breadth && !(row->is_label && row->filled <= 2))
			return i == 0 || may_skip_to(layout, i) ? i : 0;
	}
	return 0;
}

/* Some writers end each row with a delimiter but not the header, and some the reverse. */
static int
find_width(const Layout *layout)
{
	const Outline *header = &layout->rows[layout->header];
	int rest = layout->count - layout->header - 1;
	int longer = 0;

	for (int i = layout->header + 1; i < layout->count; i++)
		longer += layout->rows[i].count == header->count + 1 && layout->rows[i].ends_blank;
	if (rest > 1 && longer == rest)
		return header->count + 1;
	if (rest > 0 && header->ends_blank &&
	    rows_of_width(layout, layout->header + 1, header->count - 1) == rest)
		return header->count - 1;
	return header->count;
}

/* Rows that fit count most, and then columns. */
static int
score_of(const Layout *layout)
{
	int last = layout->rows[layout->count - 1].count;

	if (layout->rows[layout->header].count > 1)
		return (1 + rows_of_width(layout, layout->header + 1, layout->width)) *
		           (MAX_FEED_COLUMNS + 2) +
		       layout->width;

	/* One column, or a title over a table? If this splits all other rows alike, fail and ask. */
	return last > 1 && layout->count > 2 && rows_of_width(layout, 1, last) == layout->count - 1
	           ? SINGLE_COLUMN + 1
	           : SINGLE_COLUMN;
}

static Layout *
try_delimiter(Stream *stream, char delimiter, int64 first_line, bool starts_with_header, Cells *row)
{
	Layout *layout = palloc0(sizeof(Layout));

	layout->delimiter = delimiter;
	take_sample(layout, stream, first_line, row);
	if (layout->count == 0)
	{
		/* A header that is too wide must fail as that, not pass as one column with a long name. */
		layout->score = row->count == MAX_FEED_COLUMNS ? PG_INT32_MAX : 0;
		return layout;
	}
	layout->header = starts_with_header ? 0 : find_header(layout);
	layout->width = find_width(layout);
	layout->score = score_of(layout);
	return layout;
}

/* Excel's first line "sep=;". Returns the delimiter, or 0. */
static char
read_sep_line(Stream *stream)
{
	int delimiter;

	stream_rewind(stream);
	stream_take(stream, '"');
	for (const char *at = "sep="; *at; at++)
		if (!stream_take(stream, *at) && !stream_take(stream, pg_ascii_toupper(*at)))
			return 0;
	delimiter = stream_peek(stream);
	return delimiter == '\t' || (delimiter >= ' ' && delimiter != '"' && delimiter < 0x7F)
	           ? (char) delimiter
	           : 0;
}

static Layout *
choose_layout(Stream *stream, char delimiter, int header_row, Cells *row)
{
	char announced = read_sep_line(stream);
	char only[2] = {(char) (delimiter ? delimiter : announced)};
	int64 first_line = header_row ? header_row : announced ? 2 : 1;
	Layout *best = NULL;

	for (const char *at = *only ? only : DELIMITERS; *at; at++)
	{
		Layout *layout = try_delimiter(stream, *at, first_line, header_row != 0, row);

		/* A single column counts as separated by commas. */
		if (best == NULL || layout->score > best->score ||
		    (layout->score == best->score && best->score <= SINGLE_COLUMN))
			best = layout;
	}
	Assert(best != NULL);
	if (best->count == 0)
		best->rows[0].line = first_line;
	return best;
}

/* "Exported:,today" may be repeated at will. "Name:,Phone:" is a header. */
static bool
is_detail(const Outline *row, const Outline *header)
{
	if (row->filled == 1)
		return row->is_label || row->is_note;
	return row->is_label && row->labels < row->filled &&
	       (header->follows_gap || row->has_value || row->filled < header->filled);
}

/*
 * Two lines that are alike may be a header and its row. So a title and a subtitle pass only above a
 * header that is plainly one, and only one of them may have fields.
 */
static bool
has_table_above(const Layout *layout, bool is_plain_header)
{
	const Outline *header = &layout->rows[layout->header];
	int titles = 0;
	int with_fields = 0;

	for (int i = 0; i < layout->header; i++)
	{
		const Outline *row = &layout->rows[i];
		bool is_prose = row->filled == 1 || is_sentence(row, header);

		if (is_detail(row, header) && (row->is_label || is_plain_header))
			continue;
		if (!is_prose && !row->has_value && row->filled * 2 > header->filled)
			return true;
		titles++;
		with_fields += !is_prose;
	}

	/* The "header" and its rows may be sentences in a single column. */
	if (!is_plain_header && header->is_padded && !header->follows_gap)
		return true;
	return with_fields > 1 || titles > (is_plain_header ? 2 : 1);
}

static int
count_known(const Known *known, const Cells *row)
{
	int hits = 0;

	for (int i = 0; i < row->count; i++)
		hits += !cell_is_blank(cells_text(row, i)) && known_has(known, cells_text(row, i));
	return hits;
}

/* Returns why the lines above the header may be more than titles, or NULL. */
static const char *
doubt_titles(const Layout *layout, Stream *stream, const Known *known, Cells *row)
{
	const Outline *header = &layout->rows[layout->header];
	Csv csv = {stream, layout->delimiter};
	bool is_known;
	int hits;

	go_to_line(stream, layout->rows[0].line);
	while (csv_next(&csv, row) && row->line < header->line)
		if (known_matches(known, count_known(known, row), csv_filled(row)))
			return psprintf("line " INT64_FORMAT " has the names of the table's columns",
			                row->line);
	hits = count_known(known, row);
	is_known = known_matches(known, hits, header->filled);
	if (known->count > 0 && hits == 0)
		return "it names none of the table's columns";
	if (!is_known && layout->header == layout->count - 1)
		return "no row follows it";
	if (has_table_above(layout,
	                    is_known || (!header->has_value && values_follow(layout, layout->header))))
		return "the lines above it may be a table";
	return NULL;
}

/* To take rows for titles would lose them in silence. */
static void
check_titles(const Layout *layout, Stream *stream, const Known *known, Cells *row)
{
	int64 line = layout->rows[layout->header].line;
	const char *doubt = doubt_titles(layout, stream, known, row);

	if (doubt)
		input_fail(stream->input, line, psprintf("this may be the header, but %s", doubt),
		           input_hint_option("To say which line it is",
		                             psprintf("\"header_row\": " INT64_FORMAT
		                                      "}' or '{\"header_row\": " INT64_FORMAT,
		                                      layout->rows[0].line, line)));
}

/* Quotes make a blank field a value, except that a writer who quotes all has "","" for an empty
 * row. */
static bool
has_quoted_blank(const Sheet *sheet, const Cells *row)
{
	if (row == sheet->header || row->count != sheet->width)
		return false;
	for (int i = 0; i < row->count; i++)
		if (row->cells[i].kind == CELL_QUOTED &&
		    (row->cells[i].length > 0 || row->count == 1 || !csv_quotes_all(sheet->header)))
			return true;
	return false;
}

static bool
next_filled(Sheet *sheet, Cells *row)
{
	while (csv_next(&sheet->csv, row))
	{
		for (int i = 0; i < row->count; i++)
			if (!cell_is_blank(cells_text(row, i)))
				return true;
		if (has_quoted_blank(sheet, row))
			return true;
	}
	if (sheet->csv.problem)
		input_fail(sheet->csv.stream->input, row->line, sheet->csv.problem, NULL);
	return false;
}

Sheet *
sheet_open(Stream *stream, char delimiter, int header_row, bool trims, const Known *known)
{
	Sheet *sheet = palloc(sizeof(Sheet));
	Cells *row = cells_create();
	const Layout *layout = choose_layout(stream, delimiter, header_row, row);
	const Outline *header = &layout->rows[layout->header];

	*sheet = (Sheet){{stream, layout->delimiter, header->is_padded, trims}, row, layout->width};
	if (layout->header > 0)
	{
		check_titles(layout, stream, known, row);
		sheet->skipped = header->line - 1;
	}
	go_to_line(stream, header->line);
	if (!next_filled(sheet, row))
		input_fail(stream->input, 0, header_row ? "it ends before its header_row" : "it is empty",
		           NULL);
	if (header->starts_with_value && header_row == 0)
		input_fail(stream->input, row->line,
		           "the header starts with a number or a date, like a row of data",
		           input_hint_option("Columns need names. If these are names",
		                             psprintf("\"header_row\": " INT64_FORMAT, row->line)));
	return sheet;
}

bool
sheet_next(Sheet *sheet, Cells *row)
{
	int count = sheet->header->count;

	if (!next_filled(sheet, row))
		return false;
	if (row->count != sheet->width ||
	    (row->count > count && !cell_is_blank(cells_text(row, count))))
		input_fail(
		    sheet->csv.stream->input, row->line,
		    psprintf("the row has %d field%s, but the header in line " INT64_FORMAT " has %d",
		             row->count, row->count == 1 ? "" : "s", sheet->header->line, count),
		    input_hint_option("Mend the row. If drift has misjudged the layout", LAYOUT_OPTIONS));
	row->count = Min(row->count, count);
	return true;
}

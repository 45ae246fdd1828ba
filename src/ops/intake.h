/* Reads a source's rows into a batch: converts them exactly, and deals with the bad ones. */
#ifndef DRIFT_INTAKE_H
#define DRIFT_INTAKE_H

#include "ops/job.h"
#include "source/source.h"
#include "target/batch.h"

/*
 * "request" need only have what the batch cannot tell: the extract, or which rows. Returns the mark
 * that the rows give, which is NULL for a table without a watermark.
 */
extern char *intake_read(const Job *job, Batch *batch, ReadRequest request);

#endif

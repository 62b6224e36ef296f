import { useEffect, useState } from "preact/hooks";

const SCREENFUL = 12;
const NEAR = 42; // rows past these are out of view, and cost little
const PART = 6;

/** How many of `total` rows to draw: a screenful at once for a new `subject`, and more with each frame after. */
export function useRowsDrawn(total: number, subject: unknown): number {
  const [drawn, setDrawn] = useState({ subject, rows: SCREENFUL });
  const rows = drawn.subject === subject ? drawn.rows : SCREENFUL;
  useEffect(() => {
    if (rows < total || drawn.subject !== subject) setDrawn({ subject, rows: rows + (rows < NEAR ? PART : 4 * PART) });
  }, [rows, total, subject]);
  return rows;
}

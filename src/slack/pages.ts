interface Page {
  response_metadata?: { next_cursor?: string };
}

/** Follows Slack's cursors. A page may be short, or empty, and still not be the last. */
export async function* pages<T extends Page>(
  fetchPage: (cursor: string | undefined) => Promise<T>,
): AsyncGenerator<T> {
  let cursor: string | undefined;
  do {
    const page = await fetchPage(cursor);
    yield page;
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
}

package arrowguard

// CoarseDurations returns the names of the fields that a schema message declares as durations in
// another unit than nanoseconds. It returns none for a damaged message.
func CoarseDurations(message []byte) (names []string) {
	const typeDuration, nanoseconds = 18, 3
	defer func() { _ = recover() }()
	c := &checker{unread: 2 * len(message)}
	var visit func(fields []table)
	visit = func(fields []table) {
		for _, f := range fields {
			if f.kind() == typeDuration {
				if unit := f.table(3).field(0); unit == 0 || f.data[unit] != nanoseconds {
					names = append(names, string(c.vector(f, 0, 1)))
				}
			}
			visit(c.tables(f, 5))
		}
	}
	visit(c.tables(c.root(message[8:]).table(2), 1))
	return names
}

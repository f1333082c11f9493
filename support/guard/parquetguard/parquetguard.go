// Package parquetguard checks the counts and sizes in a Parquet file's footer, in its page headers
// and inside its pages. A checksum is no protection, since whoever crafts a page can compute one.
package parquetguard

import (
	"encoding/binary"

	"serbench/support/guard"
)

// The numbers of the fields that matter, from parquet.thrift.
const (
	fileSchema, fileRows, fileRowGroups     = 2, 3, 4
	elementLength, elementChildren          = 2, 5
	elementType, elementRepetition          = 1, 3
	columnCodec                             = 4
	groupColumns, groupRows                 = 1, 3
	chunkMetadata                           = 3
	columnPath, columnValues, columnSize    = 3, 5, 7
	columnDataOffset, columnDictionaryStart = 9, 11
	pageExpanded, pageSize                  = 2, 3
	pageV1, pageDictionary, pageV2          = 5, 7, 8
)

const magic, trailer = 4, 8

// Pad makes sure that a reader's check accepts a file that has just been written.
func Pad(file []byte, check func([]byte) error) ([]byte, error) {
	return guard.Pad(file, trailer, check)
}

// Check returns an error unless data is a file whose claims are in proportion to its size.
func Check(data []byte) error {
	c, footer := open(data)
	schema := footer.get(fileSchema).items
	if len(schema) > 0 {
		c.elements(schema, 0, leaf{})
	}
	rows := int64(0)
	for g, group := range footer.get(fileRowGroups).items {
		rows += group.get(groupRows).n
		chunks := group.get(groupColumns).items
		for i := 0; i < len(chunks) && c.require(len(chunks) == len(c.leaves), guard.ErrLength); i++ {
			// The library decompresses a column as its first chunk says.
			metadata := chunks[i].get(chunkMetadata)
			if g == 0 {
				c.leaves[i].codec = metadata.get(columnCodec).n
			}
			c.require(c.leaves[i].codec == metadata.get(columnCodec).n, errCodec)
			c.column(metadata, group.get(groupRows).n, c.leaves[i])
		}
	}
	c.spend(rows)
	c.require(rows == footer.get(fileRows).n, guard.ErrLength)
	return c.err
}

// open parses a file's footer.
func open(data []byte) (c *checker, footer value) {
	end := len(data) - trailer
	if end < magic || int64(binary.LittleEndian.Uint32(data[end:])) > int64(end-magic) {
		return &checker{err: guard.ErrLength}, footer
	}
	start := end - int(binary.LittleEndian.Uint32(data[end:]))
	c = &checker{left: int64(guard.Expanded(len(data))), pages: data[:start], unread: int64(start)}
	footer, _ = c.parse(data[start:end])
	return c, footer
}

type checker struct {
	pages  []byte
	unread int64 // of their bytes: chunks that overlap would be read again and again
	left   int64 // the bytes and values that may still be claimed
	leaves []leaf
	err    error

	decompressor decompressor
}

func (c *checker) require(ok bool, otherwise error) bool {
	if !ok && c.err == nil {
		c.err = otherwise
	}
	return c.err == nil
}

func (c *checker) spend(n int64) {
	if c.require(0 <= n && n <= c.left, guard.ErrExpansion) {
		c.left -= n
	}
}

// elements passes over one element of the schema with its children, and returns the rest.
func (c *checker) elements(schema []value, depth int, levels leaf) []value {
	if !c.require(len(schema) > 0, guard.ErrLength) || !c.require(depth < guard.MaxDepth, guard.ErrDepth) {
		return nil
	}
	c.spend(schema[0].get(elementLength).n)
	const optional, repeated, fixedLength = 1, 2, 7
	switch repetition := schema[0].get(elementRepetition).n; {
	case depth > 0 && repetition == optional:
		levels.definition++
	case depth > 0 && repetition == repeated:
		levels.definition++
		levels.repetition++
	}
	if hasType := schema[0].get(elementType).field != 0; hasType {
		c.require(depth > 0 && schema[0].get(elementChildren).n == 0, guard.ErrSyntax)
		if schema[0].get(elementType).n == fixedLength {
			levels.length = schema[0].get(elementLength).n
		}
		c.leaves = append(c.leaves, levels)
	}
	rest := schema[1:]
	for n := schema[0].get(elementChildren).n; n > 0 && c.err == nil; n-- {
		rest = c.elements(rest, depth+1, levels)
	}
	return rest
}

func (c *checker) column(metadata value, rows int64, column leaf) {
	start, size := metadata.get(columnDataOffset).n, metadata.get(columnSize).n
	if dictionary := metadata.get(columnDictionaryStart).n; dictionary != 0 {
		start = dictionary
	}
	if size == 0 && rows == 0 { // an empty table, whose offsets may be anything
		c.require(metadata.get(columnValues).n == 0, guard.ErrLength)
		return
	}
	if !c.require(0 <= start && 0 <= size && size <= c.unread && start <= int64(len(c.pages))-size, guard.ErrLength) {
		return
	}
	c.unread -= size

	values := int64(0)
	for rest := c.pages[start : start+size]; len(rest) > 0 && c.err == nil; {
		var header value
		header, rest = c.parse(rest)
		c.spend(header.get(pageExpanded).n)
		for _, kind := range []int64{pageV1, pageDictionary, pageV2} {
			for _, count := range header.get(kind).items {
				c.require(0 <= count.n && count.n <= c.left, guard.ErrExpansion)
			}
		}
		values += header.get(pageV1).get(1).n + header.get(pageV2).get(1).n
		c.require(header.get(pageDictionary).get(1).n <= header.get(pageExpanded).n, guard.ErrLength)
		c.require(header.get(pageV2).get(2).n <= header.get(pageV2).get(1).n, guard.ErrLength)
		if size := header.get(pageSize).n; c.require(0 <= size && size <= int64(len(rest)), guard.ErrLength) {
			c.page(header, rest[:size], column)
			rest = rest[size:]
		}
	}
	c.spend(values)
	c.require(values == metadata.get(columnValues).n && 0 <= rows && rows <= values, guard.ErrLength)
}

// Package parquetguard checks the counts and sizes in a Parquet file's footer, in its page headers
// and inside its pages. A checksum is no protection, since whoever crafts a page can compute one.
package parquetguard

import (
	"serbench/support/guard"
	"serbench/support/guard/thrift"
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

// Pad makes sure that a reader's check accepts a file that has just been written.
func Pad(file []byte, check func([]byte) error) ([]byte, error) {
	return guard.Pad(file, thrift.Trailer, check)
}

// Check returns an error unless data is a file whose claims are in proportion to its size.
func Check(data []byte) error {
	c, footer := open(data)
	schema := footer.Get(fileSchema).Items
	if len(schema) > 0 {
		c.elements(schema, 0, leaf{})
	}
	rows := int64(0)
	for g, group := range footer.Get(fileRowGroups).Items {
		rows += group.Get(groupRows).N
		chunks := group.Get(groupColumns).Items
		for i := 0; i < len(chunks) && c.require(len(chunks) == len(c.leaves), guard.ErrLength); i++ {
			// The library decompresses a column as its first chunk says.
			metadata := chunks[i].Get(chunkMetadata)
			if g == 0 {
				c.leaves[i].codec = metadata.Get(columnCodec).N
			}
			c.require(c.leaves[i].codec == metadata.Get(columnCodec).N, errCodec)
			c.column(metadata, group.Get(groupRows).N, c.leaves[i])
		}
	}
	c.spend(rows)
	c.require(rows == footer.Get(fileRows).N, guard.ErrLength)
	return c.err
}

// open parses a file's footer.
func open(data []byte) (*checker, thrift.Value) {
	footer, pages, err := thrift.Footer(data)
	return &checker{left: int64(guard.Expanded(len(data))), pages: pages, unread: int64(len(pages)), err: err}, footer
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
	return c.reader(nil).Require(ok, otherwise)
}

func (c *checker) reader(data []byte) *thrift.Reader { return &thrift.Reader{Data: data, Err: &c.err} }

func (c *checker) spend(n int64) {
	if c.require(0 <= n && n <= c.left, guard.ErrExpansion) {
		c.left -= n
	}
}

// elements passes over one element of the schema with its children, and returns the rest.
func (c *checker) elements(schema []thrift.Value, depth int, levels leaf) []thrift.Value {
	if !c.require(len(schema) > 0, guard.ErrLength) || !c.require(depth < guard.MaxDepth, guard.ErrDepth) {
		return nil
	}
	c.spend(schema[0].Get(elementLength).N)
	const optional, repeated, fixedLength = 1, 2, 7
	switch repetition := schema[0].Get(elementRepetition).N; {
	case depth > 0 && repetition == optional:
		levels.definition++
	case depth > 0 && repetition == repeated:
		levels.definition++
		levels.repetition++
	}
	if hasType := schema[0].Get(elementType).Field != 0; hasType {
		c.require(depth > 0 && schema[0].Get(elementChildren).N == 0, guard.ErrSyntax)
		if schema[0].Get(elementType).N == fixedLength {
			levels.length = schema[0].Get(elementLength).N
		}
		c.leaves = append(c.leaves, levels)
	}
	rest := schema[1:]
	for n := schema[0].Get(elementChildren).N; n > 0 && c.err == nil; n-- {
		rest = c.elements(rest, depth+1, levels)
	}
	return rest
}

func (c *checker) column(metadata thrift.Value, rows int64, column leaf) {
	start, size := metadata.Get(columnDataOffset).N, metadata.Get(columnSize).N
	if dictionary := metadata.Get(columnDictionaryStart).N; dictionary != 0 {
		start = dictionary
	}
	if size == 0 && rows == 0 { // an empty table, whose offsets may be anything
		c.require(metadata.Get(columnValues).N == 0, guard.ErrLength)
		return
	}
	if !c.require(0 <= start && 0 <= size && size <= c.unread && start <= int64(len(c.pages))-size, guard.ErrLength) {
		return
	}
	c.unread -= size

	values := int64(0)
	for r := c.reader(c.pages[start : start+size]); len(r.Data) > 0 && c.err == nil; {
		header := r.Struct()
		c.spend(header.Get(pageExpanded).N)
		for _, kind := range []int64{pageV1, pageDictionary, pageV2} {
			for _, count := range header.Get(kind).Items {
				c.require(0 <= count.N && count.N <= c.left, guard.ErrExpansion)
			}
		}
		values += header.Get(pageV1).Get(1).N + header.Get(pageV2).Get(1).N
		c.require(header.Get(pageDictionary).Get(1).N <= header.Get(pageExpanded).N, guard.ErrLength)
		c.require(header.Get(pageV2).Get(2).N <= header.Get(pageV2).Get(1).N, guard.ErrLength)
		c.page(header, r.Take(uint64(header.Get(pageSize).N)), column)
	}
	c.spend(values)
	c.require(values == metadata.Get(columnValues).N && 0 <= rows && rows <= values, guard.ErrLength)
}

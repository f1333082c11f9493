package wireformat

import (
	"bytes"
	"fmt"

	"serbench/support/guard/thrift"
)

// parquet checks the schema in a file's footer, by parquet.thrift in apache/parquet-format.
func (p *Parser) parquet() {
	if magic := []byte("PAR1"); !bytes.HasPrefix(p.data, magic) || !bytes.HasSuffix(p.data, magic) {
		p.fail(`the file does not start and end with "PAR1"`)
	}
	footer, _, err := thrift.Footer(p.data)
	p.check(err)
	const schema, physicalType, name, children = 2, 1, 4, 5
	for _, element := range footer.Get(schema).Items {
		if element.Get(physicalType).Field == 0 && element.Get(children).N == 0 {
			p.check(fmt.Errorf("the group %q has no columns", element.Get(name).Text))
		}
	}
	p.at = len(p.data)
}

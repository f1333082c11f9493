package datum

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
)

// weightless matches, in a canonical schema, the types that take no bytes.
var weightless = regexp.MustCompile(`"fields":\[\]|"type":"null"|"size":0`)

// OpenFile returns a reader for a container file that can't be trusted. Such a file brings
// its own schema, and a few lines of one can describe billions of values in no bytes.
func OpenFile(r io.Reader, own *avro.Schema) (*ocf.Reader, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	size := int64(len(data))
	in, err := ocf.NewReader(bytes.NewReader(data), ocf.WithMaxBlockBytes(size), ocf.WithMaxDecompressedBlockBytes(size))
	if err != nil {
		return nil, err
	}
	if codec := string(in.Metadata()["avro.codec"]); codec != "" && codec != "null" {
		return nil, errors.Join(fmt.Errorf("the file's blocks are compressed with %q", codec), in.Close())
	}
	if schema := in.Schema().Canonical(); weightless.Match(schema) && !bytes.Equal(schema, own.Canonical()) {
		return nil, errors.Join(errors.New("the file has another schema, with values that take no bytes"), in.Close())
	}
	return in, nil
}

package codec

import "serbench/support/compress"

// Compressed returns the codec that compresses what c encodes.
func (c Codec[T]) Compressed(z compress.Compressor) Codec[T] {
	pack, unpack := z.Packer(), z.Unpacker()
	var packed, unpacked []byte
	encode := c.Encoder()
	borrow := func(v *T) ([]byte, error) {
		data, err := encode(v)
		if err == nil {
			packed, err = pack(packed[:0], data)
		}
		return packed, err
	}
	around := Codec[T]{
		Recycle: c.Recycle,
		Reuse:   func() func(*T) ([]byte, error) { return borrow },
		Unmarshal: func(data []byte, v *T) (err error) {
			if unpacked, err = unpack(unpacked[:0], data); err != nil {
				return err
			}
			return c.Unmarshal(unpacked, v)
		},
	}
	if c.Reuse == nil {
		around.Marshal, around.Reuse = around.Owning(), nil
	}
	return around
}

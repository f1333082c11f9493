// Package images is a workload of binary payloads, after the comparison in
// hlts2/go-json-protobuf-unmarshal-of-image.
package images

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Image is one record.
type Image struct {
	UUID string `json:"uuid" msgpack:"uuid" msg:"uuid" bson:"uuid" parquet:"uuid"`
	Data []byte `json:"data" msgpack:"data" msg:"data" bson:"data" parquet:"data"`
}

// Generate returns count JPEGs of about 20 kB, the same ones for the same seed. If
// dir isn't "", it returns up to count of the image files there instead.
func Generate(count int, seed uint64, dir string) ([]Image, error) {
	rng := rand.New(rand.NewPCG(seed, 0))
	next := func(int) ([]byte, error) { return paint(rng) }
	if dir != "" {
		files, err := Files(dir)
		if err != nil {
			return nil, err
		}
		rng.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
		count, next = min(count, len(files)), func(i int) ([]byte, error) { return os.ReadFile(files[i]) }
	}

	images := make([]Image, count)
	for i := range images {
		data, err := next(i)
		if err != nil {
			return nil, err
		}
		id := fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", rng.Uint32(), rng.IntN(1<<16), rng.IntN(1<<12), rng.IntN(1<<12), rng.Int64N(1<<48))
		images[i] = Image{UUID: id, Data: data}
	}
	return images, nil
}

// Files returns the paths of the image files in a folder. There is at least one.
func Files(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	extensions := strings.Fields(".jpg .jpeg .png .gif .webp .avif .heic .bmp .tif .tiff")
	var files []string
	for _, e := range entries {
		if !e.IsDir() && e.Name()[0] != '.' && slices.Contains(extensions, strings.ToLower(filepath.Ext(e.Name()))) {
			files = append(files, filepath.Join(dir, e.Name()))
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no image files (%s)", dir, strings.Join(extensions, " "))
	}
	return files, nil
}

// paint makes a picture of bands and grain, which compresses about as a photograph
// does. It uses no floating point, whose rounding differs between processors.
func paint(rng *rand.Rand) ([]byte, error) {
	img := image.NewYCbCr(image.Rect(0, 0, 320, 240), image.YCbCrSubsampleRatio420)
	fill := func(plane []byte, stride, grain int) {
		dx, dy, shift := 1+rng.IntN(4), 1+rng.IntN(4), rng.IntN(256)
		for i := range plane {
			band := (i%stride*dx + i/stride*dy + shift) % 256
			plane[i] = byte(48 + min(band, 255-band) + rng.IntN(grain))
		}
	}
	fill(img.Y, img.YStride, 43)
	fill(img.Cb, img.CStride, 4)
	fill(img.Cr, img.CStride, 4)
	var out bytes.Buffer
	err := jpeg.Encode(&out, img, nil)
	return out.Bytes(), err
}

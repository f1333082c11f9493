package bench

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"serbench/support/compress"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/records/scrub"
	"serbench/worker/unit"
)

// A dictionary would flatter the records that it was trained on. So the records are split in
// two folds, and each is compressed with the dictionary of the other.

const (
	// foldRuns is how many runs of neighbouring records the folds take in turn. Neighbours share
	// ids and times that later records won't, but two halves of a sorted file would be unalike.
	foldRuns = 10
	// countedRecords is how many are looked at to tell which values are common.
	countedRecords = 5000
	// Training stops at the first of these.
	trainingRecords = 1000
	trainingBytes   = 1 << 20
)

// fold returns the records of fold 0 or 1.
func fold[T any](records []T, n int) []T {
	var picked []T
	for run := n; run < foldRuns; run += 2 {
		picked = append(picked, records[run*len(records)/foldRuns:(run+1)*len(records)/foldRuns]...)
	}
	return picked
}

// trained returns each fold with its compressor, and those compressors' dictionaries.
func trained[T any](c codec.Codec[T], z compress.Compressor, records []T) (parts []part[T], dictionaries [][]byte, err error) {
	if len(records) < unit.DictionaryRecords {
		return nil, nil, tooFew(len(records))
	}
	for n := range 2 {
		var dictionary []byte
		if err := panics.Catch(func() (err error) { dictionary, err = train(c, z, fold(records, 1-n)); return err }); err != nil {
			return nil, nil, fmt.Errorf("training the dictionary: %w", err)
		}
		dictionaries = append(dictionaries, dictionary)
		parts = append(parts, part[T]{fold(records, n), func() compress.Compressor { return z.WithDictionary(dictionary) }})
	}
	return parts, dictionaries, nil
}

// train makes a dictionary that has no rare value in it; see package scrub.
func train[T any](c codec.Codec[T], z compress.Compressor, records []T) ([]byte, error) {
	var samples [][]byte
	records = slices.Clone(records)
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	records = records[:min(len(records), countedRecords)]
	marshal, size, scrubber := c.Owning(), 0, scrub.New(records)
	for _, record := range records {
		var data []byte
		if panics.Catch(func() (err error) { data, err = marshal(scrub.Copy(scrubber, record)); return err }) != nil {
			continue // a type's own method may refuse a value that has been made up
		}
		samples, size = append(samples, data), size+len(data)
		if len(samples) == trainingRecords || size > trainingBytes && len(samples) > 1 {
			break
		}
	}
	return z.Train(samples)
}

type tooFew int

func (n tooFew) Error() string {
	return fmt.Sprintf("too few records: a dictionary needs %d, to train on some and be measured on the others, and there are %d", unit.DictionaryRecords, int(n))
}

func (tooFew) Unwrap() error { return errors.ErrUnsupported }

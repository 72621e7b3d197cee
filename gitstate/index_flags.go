package gitstate

import (
	"bufio"
	"encoding/binary"
	"io"
)

// unflagged reports whether an index is sure to have no entry that is sparse, unmerged or
// assumed unchanged, which git would answer only by printing every path. It is false of
// any but a whole index in version 2; see gitformat-index(5).
func unflagged(index io.Reader, hashSize int) bool {
	const statSize, longestName = 40, 0xfff
	in := bufio.NewReaderSize(index, 64<<10)
	var header [12]byte
	if _, err := io.ReadFull(in, header[:]); err != nil || string(header[:8]) != "DIRC\x00\x00\x00\x02" {
		return false
	}
	fixed := statSize + hashSize + 2
	for range binary.BigEndian.Uint32(header[8:]) {
		entry, err := in.Peek(fixed)
		if err != nil {
			return false
		}
		// Any flag lies above the name's length. One to eight NULs pad the entry.
		name := int(binary.BigEndian.Uint16(entry[fixed-2:]))
		if _, err := in.Discard((fixed + name + 8) &^ 7); err != nil || name >= longestName {
			return false
		}
	}
	// A split index names its other half first.
	extension, _ := in.Peek(4)
	return string(extension) == "TREE"
}

; Counts the words of a file. From this folder:
;
;     viua run main.asm rhyme.txt
;
; docs/guide.md walks through this project.

.import: [[static]] file
.import: [[static]] words
.import: [[dynamic]] tally

.function: main/2
    allocate_registers %7 local
    .name: iota paths
    .name: iota reply
    .name: iota key
    .name: iota value
    .name: iota list
    .name: iota best

    move %paths local %1 parameters
    if (vlen %value local %paths local) local +1 usage

    frame ^[(move %0 arguments (vpop %value local %paths local void) local)]
    call %reply local file::read/1
    structremove %value local %reply local (atom %key local 'tag') local
    if (atomeq %value local %value local (atom %key local 'ok') local) local +1 failed

    structremove %value local %reply local (atom %key local 'contents') local
    frame ^[(move %0 arguments %value local)]
    call %list local words::split/1
    echo (text %value local "words: ") local
    print (vlen %value local %list local) local

    try
    catch "Empty" .block: no_words
        draw void
        print (text %value local "the file is empty") local
        leave
    .end
    enter .block: show_commonest
        frame ^[(move %0 arguments %list local)]
        call %best local tally::commonest/1
        echo (text %value local "commonest: ") local
        echo (structremove %value local %best local (atom %key local 'word') local) local
        echo (text %value local ", used ") local
        echo (structremove %value local %best local (atom %key local 'count') local) local
        print (text %value local " times") local
        leave
    .end
    jump done

    .mark: usage
    print (text %value local "name the file to count") local
    jump done

    .mark: failed
    print (structremove %value local %reply local (atom %key local 'reason') local) local

    .mark: done
    izero %0 local
    return
.end

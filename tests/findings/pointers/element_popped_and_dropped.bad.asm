; A pointer from vat is used after the only element has been popped into void.

.function: main/0
    allocate_registers %5 local
    .name: 1 pile
    .name: 2 card
    .name: 3 index
    .name: 4 top
    vector %pile local
    text %card local "queen"
    vpush %pile local %card local
    izero %index local
    vat %top local %pile local %index local
    vpop void %pile local void
    print *top local ; error[expired-pointer]
    izero %0 local
    return
.end

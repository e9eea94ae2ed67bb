; A library. See main.asm for how to build it.

.info: description "Areas of simple shapes"

.function: geometry::rectangle_area/2
    allocate_registers %3 local
    .name: iota width
    .name: iota height

    move %width local %0 parameters
    move %height local %1 parameters
    mul %0 local %width local %height local
    return
.end

.function: geometry::circle_area/1
    allocate_registers %2 local
    .name: iota radius

    move %radius local %0 parameters
    float %0 local 3.141592653589793
    mul %0 local %0 local %radius local
    mul %0 local %0 local %radius local
    return
.end

; Right: an error at the module name.
.function: main/0
    allocate_registers %1 local
    import a/b/c ; error[invalid-name]
    izero %0 local
    return
.end

! A procedure of each kind: in a module, in a submodule, contained in another, and external.
module heat_flow
  interface
    module subroutine relax()
    end subroutine
  end interface
contains
  subroutine step()
    call inner()
  contains
    subroutine inner()
    end subroutine
  end subroutine
end module

submodule (heat_flow) parts
contains
  module subroutine relax()
    call sweep()
  end subroutine
  subroutine sweep()
  end subroutine
end submodule

subroutine outside()
end subroutine

program simulate
  use heat_flow
  call step()
  call relax()
  call outside()
end program

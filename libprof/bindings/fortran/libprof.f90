! libprof for Fortran 2003 and later. Compile this file along with your own, since each compiler
! has its own format of modules. The calls are those of prof.h; names lose their trailing blanks.
! SPDX-License-Identifier: MIT
module libprof
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: prof_stats, prof_begin, prof_end, prof_items, prof_note, prof_counter, prof_iteration
  public :: prof_thread_name, prof_pause, prof_resume, prof_reset, prof_query, prof_save_csv

  ! Times are in nanoseconds.
  type, bind(c) :: prof_stats
    integer(c_int64_t) :: count
    real(c_double) :: total, self, min, max, mean, stddev, trimmed_mean, p50, p90, p99
    integer(c_int64_t) :: items
    real(c_double) :: open, exact, p999, first
  end type

  interface prof_items
    module procedure items_32, items_64
  end interface

  interface prof_counter
    module procedure counter_float, counter_double, counter_32, counter_64
  end interface

  interface
    subroutine prof_iteration() bind(c)
    end subroutine

    subroutine prof_pause() bind(c)
    end subroutine

    subroutine prof_resume() bind(c)
    end subroutine

    subroutine prof_reset() bind(c)
    end subroutine

    subroutine c_begin(text) bind(c, name='prof_begin')
      import
      character(kind=c_char), intent(in) :: text(*)
    end subroutine

    subroutine c_note(text) bind(c, name='prof_note')
      import
      character(kind=c_char), intent(in) :: text(*)
    end subroutine

    subroutine c_thread_name(text) bind(c, name='prof_thread_name')
      import
      character(kind=c_char), intent(in) :: text(*)
    end subroutine

    subroutine c_end(text) bind(c, name='prof_end')
      import
      type(c_ptr), value :: text
    end subroutine

    subroutine c_items(count) bind(c, name='prof_items')
      import
      integer(c_int64_t), value :: count
    end subroutine

    subroutine c_counter(name, number) bind(c, name='prof_counter')
      import
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: number
    end subroutine

    integer(c_int) function c_save_csv(path) bind(c, name='prof_save_csv')
      import
      character(kind=c_char), intent(in) :: path(*)
    end function

    integer(c_int) function c_query(path, metric, stats, size) bind(c, name='prof_query')
      import
      character(kind=c_char), intent(in) :: path(*), metric(*)
      type(prof_stats), intent(out) :: stats
      integer(c_size_t), value :: size
    end function
  end interface

contains

  ! On the stack, which is quicker than trim() and safe under threads.
  pure recursive subroutine copy_text(text, copy)
    character(*), intent(in) :: text
    character(kind=c_char, len=*), intent(out) :: copy
    copy = text
    copy(len_trim(text) + 1:) = c_null_char
  end subroutine

  recursive subroutine prof_begin(name)
    character(*), intent(in) :: name
    character(kind=c_char, len=len(name) + 1) :: copy
    call copy_text(name, copy)
    call c_begin(copy)
  end subroutine

  ! With no name, it ends the innermost zone.
  recursive subroutine prof_end(name)
    character(*), intent(in), optional :: name
    if (present(name)) then
      call end_named(name)
    else
      call c_end(c_null_ptr)
    end if
  end subroutine

  recursive subroutine end_named(name)
    character(*), intent(in) :: name
    character(kind=c_char, len=len(name) + 1), target :: copy
    call copy_text(name, copy)
    call c_end(c_loc(copy(1:1)))
  end subroutine

  recursive subroutine prof_note(text)
    character(*), intent(in) :: text
    call c_note(trim(text) // c_null_char)
  end subroutine

  recursive subroutine prof_thread_name(name)
    character(*), intent(in) :: name
    call c_thread_name(trim(name) // c_null_char)
  end subroutine

  recursive subroutine items_32(count)
    integer(c_int32_t), intent(in) :: count
    call c_items(int(count, c_int64_t))
  end subroutine

  recursive subroutine items_64(count)
    integer(c_int64_t), intent(in) :: count
    call c_items(int(count, c_int64_t))
  end subroutine

  recursive subroutine counter_float(name, number)
    character(*), intent(in) :: name
    real(c_float), intent(in) :: number
    call c_counter(trim(name) // c_null_char, real(number, c_double))
  end subroutine

  recursive subroutine counter_double(name, number)
    character(*), intent(in) :: name
    real(c_double), intent(in) :: number
    call c_counter(trim(name) // c_null_char, real(number, c_double))
  end subroutine

  recursive subroutine counter_32(name, number)
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: number
    call c_counter(trim(name) // c_null_char, real(number, c_double))
  end subroutine

  recursive subroutine counter_64(name, number)
    character(*), intent(in) :: name
    integer(c_int64_t), intent(in) :: number
    call c_counter(trim(name) // c_null_char, real(number, c_double))
  end subroutine

  ! These two return 0, or a negative errno.
  recursive integer function prof_save_csv(path)
    character(*), intent(in) :: path
    prof_save_csv = c_save_csv(trim(path) // c_null_char)
  end function

  recursive integer function prof_query(path, stats, metric)
    character(*), intent(in) :: path
    type(prof_stats), intent(out) :: stats
    character(*), intent(in), optional :: metric
    if (present(metric)) then
      prof_query = c_query(trim(path) // c_null_char, trim(metric) // c_null_char, stats, c_sizeof(stats))
    else
      prof_query = c_query(trim(path) // c_null_char, 'time' // c_null_char, stats, c_sizeof(stats))
    end if
  end function
end module

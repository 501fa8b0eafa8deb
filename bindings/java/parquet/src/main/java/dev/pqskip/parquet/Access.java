package dev.pqskip.parquet;

import dev.pqskip.Readers;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Who may read an index. It reveals values, so it is only those who may read all the files that it covers.
 *
 * @param files who may read the files of the index
 * @param folders who may enter the folders that are made for it, whose names may be those of the data's partitions
 * @param group the one group that is let in, if there is just one
 */
record Access(Readers files, Readers folders, String group) implements Serializable {
    static final FsPermission PRIVATE = new FsPermission((short) 0600);

    /** For something in {@code folder} that reveals values of the {@code covered} files. */
    static Access of(Collection<FileStatus> covered, Path folder, Configuration conf) throws IOException {
        FileSystem store = folder.getFileSystem(conf);
        // Whoever reaches the index has passed the folders above it.
        Set<Path> seen = new HashSet<>(Stream.iterate(folder, Objects::nonNull, Path::getParent).toList());
        List<FileStatus> above = new ArrayList<>();
        for (FileStatus file : covered) {
            if (!file.getPath().getFileSystem(conf).getUri().equals(store.getUri())) {
                // The users of one store are not those of another.
                return new Access(Readers.OWNER, Readers.OWNER, null);
            }
            for (Path parent : Rights.foldersOf(file.getPath())) {
                for (; parent != null && seen.add(parent); parent = parent.getParent()) {
                    above.add(store.getFileStatus(parent));
                }
            }
        }
        Access access = new Access(Readers.EVERYONE, Readers.EVERYONE, null);
        for (Rights rights : Rights.of(above)) {
            access = access.and(rights, Readers.ofFolder(rights.mode(), idOf(rights.group()), rights.hasAcl()));
        }
        return new Access(access.files, access.files, access.group).noWiderThan(covered);
    }

    /** The same, but for nobody who may not read each of these files. */
    Access noWiderThan(Collection<FileStatus> others) throws IOException {
        Access access = this;
        for (Rights rights : Rights.of(others)) {
            access = access.and(rights, Readers.ofFile(rights.mode(), idOf(rights.group()), rights.hasAcl()));
        }
        return access;
    }

    /** Makes a folder and those above it, where they are missing. */
    void makeFolders(FileSystem store, Path folder) throws IOException {
        if (folders.equals(Readers.EVERYONE)) {
            store.mkdirs(folder);
        } else if (!store.exists(folder)) {
            makeFolders(store, folder.getParent());
            store.mkdirs(folder, new FsPermission((short) 0700));
            setMode(store, folder, folders.folderMode(join(store, folder, folders)) & usualMode(store));
        }
    }

    /** Gives a file the widest mode that this, the umask and {@code atMost} allow. */
    void grant(FileSystem store, Path file, int atMost) throws IOException {
        setMode(store, file, files.fileMode(join(store, file, files)) & usualMode(store) & atMost);
    }

    /** Takes from a file that stays whatever rights this does not give. */
    void restrict(FileSystem store, FileStatus file) throws IOException {
        if (!files.equals(Readers.EVERYONE)) {
            Rights now = Rights.of(file);
            if ((now.mode() & ~files.fileMode(idOf(now.group()))) != 0) {
                grant(store, file.getPath(), now.mode());
            }
        }
    }

    private Access and(Rights rights, Readers readers) {
        return new Access(files.and(readers), folders, readers.equals(Readers.EVERYONE) ? group : rights.group());
    }

    /** Tries to give a path to the readers' group, and tells which group has it then. */
    private long join(FileSystem store, Path path, Readers readers) throws IOException {
        if (readers.equals(Readers.EVERYONE) || readers.equals(Readers.OWNER)) {
            return 0;
        }
        Rights now = Rights.of(store.getFileStatus(path));
        try {
            if (!now.group().equals(group)) {
                store.setOwner(path, null, group);
            }
            // The group's bits of a file with an inherited list are those of everyone on the list.
            return idOf(now.hasAcl() ? "" : Rights.of(store.getFileStatus(path)).group());
        } catch (IOException notAMember) {
            return idOf("");
        }
    }

    private static void setMode(FileSystem store, Path path, int mode) throws IOException {
        store.setPermission(path, new FsPermission((short) mode));
    }

    private static int usualMode(FileSystem store) {
        return ~FsPermission.getUMask(store.getConf()).toShort();
    }

    private static long idOf(String group) {
        return UUID.nameUUIDFromBytes(group.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits();
    }
}
